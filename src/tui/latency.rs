//! Measures how late notes arrive, from keys pressed along with a click.

use super::app::App;
use super::dialogs::Dialog;
use super::effect::Effect;
use crate::practice::LatencyMeter;
use crate::score::Micros;

const LEAD_IN: Micros = Micros::from_millis(600);

impl App {
    /// The settings' offset, or else the measured one.
    pub(super) fn latency(&self) -> Micros {
        Micros::from_millis(
            self.settings
                .keyboard
                .latency_ms
                .unwrap_or(self.preferences.latency_ms)
                .into(),
        )
    }

    pub(super) fn measure_latency(&mut self) {
        let meter = LatencyMeter::new(self.now.clock + LEAD_IN);
        self.effects.push(Effect::Metronome(Some(meter.metronome)));
        self.dialog = Some(Dialog::Latency(meter));
    }

    pub(super) fn set_latency(&mut self, measured: Micros) {
        let millis = (measured.0 / 1000) as i32;
        self.dialog = None;
        self.effects.push(Effect::Metronome(None));
        self.prefer(move |preferences| preferences.latency_ms = millis);
        let latency = self.latency();
        self.change_setup(|setup| setup.latency = latency);
        let use_of_it = if self.settings.keyboard.latency_ms.is_some() {
            "The offset in settings.toml still comes first"
        } else {
            "Playing in time now allows for that"
        };
        self.say(format!(
            "Your notes arrive {millis} ms after the click. {use_of_it}."
        ));
    }
}
