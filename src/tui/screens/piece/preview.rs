//! Plays how a piece begins.

use crate::practice::Cue;
use crate::records::{Origin, Piece};
use crate::score::Micros;
use crate::tui::action::Action;
use crate::tui::app::App;
use crate::tui::effect::Effect;

const LENGTH: Micros = Micros::from_millis(25_000);
/// Time for the audio device to open.
const LEAD_IN: Micros = Micros::from_millis(200);

impl App {
    pub(super) fn preview(&mut self, piece: Piece) {
        if piece.origin == Origin::Catalogue {
            return self.offer_fetch(&piece, Self::preview);
        }
        self.stop_preview();
        self.effects.push(Effect::WarmSound);
        let name = piece.name();
        self.ask(
            move |library| Ok(library.score(&piece)?.performed()),
            move |app, mut played| {
                let end = played.notes.first().map_or(Micros::ZERO, |note| note.onset) + LENGTH;
                played.notes.retain(|note| note.onset < end);
                let cues = Cue::playing(&played, app.now.clock + LEAD_IN);
                app.preview_ends = cues.last().map(|cue| cue.at);
                app.effects.push(Effect::Schedule(cues));
                app.say(format!("♪ {name}. {} stops it.", app.key_for(Action::Back)));
            },
        );
    }

    /// False if none was playing.
    pub(in crate::tui) fn stop_preview(&mut self) -> bool {
        let was_playing = self.preview_ends.take().is_some();
        self.effects.extend(was_playing.then_some(Effect::Hush));
        was_playing
    }
}
