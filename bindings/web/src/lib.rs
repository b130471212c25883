//! The engine as a WebAssembly module. `js/worker.js` is its host.

use std::sync::Arc;
use std::time::Duration;

use inarow::{Conversation, Engine, Host, Input, Storage};
use wasm_bindgen::prelude::*;

#[wasm_bindgen(js_namespace = inarowHost)]
extern "C" {
    fn write(text: &str);
    /// Empty if no input has arrived, and `None` at the end of input.
    fn receive(milliseconds: u32) -> Option<String>;
    #[wasm_bindgen(js_name = isStopped)]
    fn is_stopped() -> bool;
    #[wasm_bindgen(js_name = readFile)]
    fn read_file(name: &str) -> Option<Vec<u8>>;
    #[wasm_bindgen(js_name = writeFile)]
    fn write_file(name: &str, bytes: Vec<u8>);
}

struct Worker;

impl Host for Worker {
    fn write(&self, text: &str) {
        write(text);
    }

    fn receive(&self, timeout: Duration) -> Input {
        match receive(timeout.as_millis() as u32) {
            None => Input::End,
            Some(text) if text.is_empty() => Input::Nothing,
            Some(text) => Input::Lines(text),
        }
    }

    fn is_stopped(&self) -> bool {
        is_stopped()
    }

    fn read_file(&self, name: &str) -> Option<Vec<u8>> {
        read_file(name)
    }

    fn write_file(&self, name: &str, bytes: Vec<u8>) {
        write_file(name, bytes);
    }
}

/// One conversation, in the dialect that its first command picks.
#[wasm_bindgen]
pub struct Session(Conversation);

#[wasm_bindgen]
impl Session {
    /// Starts with the default options and no game. `weights` replaces the built-in weights.
    #[wasm_bindgen(constructor)]
    pub fn new(weights: Option<Vec<u8>>) -> Result<Self, JsError> {
        let mut engine = Engine::new();
        if let Some(file) = weights {
            engine.load_weights(&file)?;
        }
        Ok(Self(Conversation::new(engine, None, Storage::Host, Arc::new(Worker))))
    }

    /// Executes the commands, and returns whether the conversation continues.
    pub fn send(&mut self, text: &str) -> bool {
        self.0.send(text);
        !self.0.has_ended()
    }
}

/// The output of `inarow bench`.
#[wasm_bindgen]
pub fn bench() -> Result<String, JsError> {
    let mut report = Vec::new();
    inarow::bench(&mut report).map_err(|error| JsError::new(&error.to_string()))?;
    Ok(String::from_utf8(report)?)
}
