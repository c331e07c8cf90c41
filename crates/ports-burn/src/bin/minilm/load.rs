//! The checkpoint's tensors, under the names of our fields.

use std::path::Path;

use burn::store::SafetensorsStoreError as Error;
use burn::store::{ModuleSnapshot, PyTorchToBurnAdapter, SafetensorsStore};

use crate::model::Bert;

pub const MODEL: &str = "sentence-transformers/all-MiniLM-L6-v2";

// ANCHOR: load
/// Each pattern is applied to what the earlier ones left.
const NAMES: [(&str, &str); 9] = [
    (r"^embeddings\.(\w+)_embeddings", "$1"),
    (r"^embeddings\.LayerNorm", "norm"),
    (r"^encoder\.layer", "layers"),
    (r"attention\.self\.", ""),
    (r"attention\.output\.dense", "out"),
    (r"attention\.output\.LayerNorm", "norm1"),
    (r"intermediate\.dense", "up"),
    (r"output\.dense", "down"),
    (r"output\.LayerNorm", "norm2"),
];

pub fn load(mut bert: Bert, folder: &Path) -> Result<Bert, Error> {
    let mut store = SafetensorsStore::from_file(folder.join("model.safetensors"));
    for (theirs, ours) in NAMES {
        store = store.with_key_remapping(theirs, ours);
    }
    bert.load_from(&mut store.with_from_adapter(PyTorchToBurnAdapter))?;
    Ok(bert)
}
// ANCHOR_END: load
