//! The *index* of a certificate: its graph as bytes, so that it has to be checked only once. It is
//! a cache, and so an index of another version is simply made again.

use std::io::{self, Write};

use flate2::CrcWriter;

use crate::verify::graph::{Graph, NodeId};

const MAGIC: &str = "inarow index ";
const VERSION: &str = "1\n";

/// Identifies the certificate that an index belongs to.
#[derive(Clone, Copy)]
pub struct Stamp {
    pub checksum: u32,
    /// A number that differs between copies of the file, so that an index from elsewhere is never
    /// taken as the record of a check here.
    pub copy: u128,
}

fn header(Stamp { checksum, copy }: Stamp) -> Vec<u8> {
    [MAGIC.as_bytes(), VERSION.as_bytes(), &checksum.to_le_bytes(), &copy.to_le_bytes()].concat()
}

pub fn write(graph: &Graph, stamp: Stamp, out: &mut dyn Write) -> io::Result<()> {
    let mut head = header(stamp);
    head.extend(u32::from(graph.has_pass).to_le_bytes());
    for ids in [&graph.roots, &graph.parts] {
        head.extend([ids.len() as u32].iter().chain(ids).flat_map(|it| it.to_le_bytes()));
    }
    let mut file = CrcWriter::new(out);
    file.write_all(&head)?;
    file.write_all(&graph.bytes)?;
    file.write_all(&file.crc().sum().to_le_bytes())
}

/// `None` unless `bytes` are the intact index of the certificate with `stamp`.
pub fn read(mut bytes: Vec<u8>, stamp: Stamp) -> Option<Graph> {
    let (body, crc) = bytes.split_last_chunk()?;
    let mut rest = body.strip_prefix(&header(stamp)[..])?;
    if crc32fast::hash(body).to_le_bytes() != *crc {
        return None;
    }
    let mut number = || {
        let (number, after) = rest.split_first_chunk()?;
        rest = after;
        Some(u32::from_le_bytes(*number))
    };
    let has_pass = number()? != 0;
    let mut ids = || (0..number()?).map(|_| number()).collect::<Option<Vec<NodeId>>>();
    let (roots, parts) = (ids()?, ids()?);
    let nodes = body.len() - rest.len()..body.len();
    bytes.truncate(nodes.end);
    bytes.drain(..nodes.start);
    Some(Graph { roots, parts, has_pass, bytes })
}
