//! Recurrent layers.

use burn::module::Param;
use burn::nn::gru::{Gru, GruConfig};
use burn::nn::{GateController, Linear, Lstm, LstmConfig, Rnn, RnnConfig};

use crate::inputs::BATCH;
use crate::row::{device, op, wave};

pub fn rows() {
    op("RNN", BATCH, |x| {
        let layer = RnnConfig::new(4, 2, true).init(&device());
        Rnn { gate: gate(0, 1), ..layer }.forward(x, None).0
    });
    op("LSTM", BATCH, |x| lstm().forward(x, None).0);
    op("LSTM.cell_state", BATCH, |x| lstm().forward(x, None).1.cell);
    op("GRU", BATCH, |x| {
        // PyTorch stacks the gates in this order.
        let [reset_gate, update_gate, new_gate] = [0, 1, 2].map(|at| gate(at, 3));
        let layer = GruConfig::new(4, 2, true).init(&device());
        Gru { reset_gate, update_gate, new_gate, ..layer }.forward(x, None)
    });
}

fn lstm() -> Lstm {
    // PyTorch stacks the gates in this order.
    let [input_gate, forget, cell_gate, output_gate] =
        [0, 1, 2, 3].map(|at| gate(at, 4));
    let layer = LstmConfig::new(4, 2, true).init(&device());
    Lstm { input_gate, forget_gate: Some(forget), cell_gate, output_gate, ..layer }
}

/// One gate's rows of PyTorch's stacked weights, transposed. Four features in and two out.
fn gate(at: usize, gates: usize) -> GateController {
    let linear = |features| Linear {
        weight: Param::from_tensor(
            (wave([2 * gates, features]) / 4).narrow(0, 2 * at, 2).t(),
        ),
        bias: Some(Param::from_tensor((wave([2 * gates]) / 4).narrow(0, 2 * at, 2))),
    };
    GateController { input_transform: linear(4), hidden_transform: linear(2) }
}
