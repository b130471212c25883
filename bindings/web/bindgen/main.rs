//! Runs wasm-bindgen on a module. Being in the workspace, this always uses the same version of
//! wasm-bindgen as the module.

use anyhow::{Result, bail};
use wasm_bindgen_cli_support::Bindgen;

fn main() -> Result<()> {
    let [_, module, folder] = &Vec::from_iter(std::env::args_os())[..] else {
        bail!("usage: MODULE FOLDER")
    };
    let mut bindgen = Bindgen::new();
    bindgen.input_path(module).out_name("inarow").web(true)?.typescript(true);
    bindgen.omit_default_module_path(true).remove_name_section(true).generate(folder)
}
