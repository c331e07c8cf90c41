//! Recurrent layers.

use candle_nn::{RNN, gru, lstm};

use crate::inputs::BATCH;
use crate::parts::weights;
use crate::row::{absent, op};

pub fn rows() {
    absent("RNN");
    op("LSTM", BATCH, |x| {
        let layer = lstm(4, 2, Default::default(), weights(4)?)?;
        layer.states_to_tensor(&layer.seq(x)?)
    });
    op("LSTM.cell_state", BATCH, |x| {
        let states = lstm(4, 2, Default::default(), weights(4)?)?.seq(x)?;
        Ok(states[states.len() - 1].c().clone())
    });
    op("GRU", BATCH, |x| {
        let layer = gru(4, 2, Default::default(), weights(3)?)?;
        layer.states_to_tensor(&layer.seq(x)?)
    });
}
