//! Empty: `experiments/building.sh` builds single dependencies of this crate.
