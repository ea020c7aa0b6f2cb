//! Offers ways to make things easier. It never changes anything unasked.

use super::action::Screen;
use super::app::App;
use super::dialogs::Menu;
use crate::coach::{Rung, ladder};
use crate::listen::{Struggle, StruggleKind};
use crate::practice::Setup;
use crate::records::Piece;
use crate::score::{BarRange, Hands};

pub fn struggle_in_words(struggle: Struggle) -> String {
    match (struggle.kind, struggle.bars) {
        (StruggleKind::StuckBar, Some(bars)) => format!("There is a knot in {bars}"),
        (StruggleKind::StuckBar | StruggleKind::Restarts, _) => {
            "This keeps breaking off at the same place".into()
        }
        (StruggleKind::FallingAccuracy, _) => "This went better a little earlier".into(),
        (StruggleKind::Mashing, _) => "Had enough of that one?".into(),
    }
}

impl App {
    pub(super) fn offer_ladder(&mut self, title: &str, bars: Option<BarRange>) {
        let piece = self.piece_in_hand().cloned();
        let room = self.practice.as_ref().map(|practice| &practice.room);
        let setup = room.map(|room| room.setup().clone()).unwrap_or_default();
        let assessment = self.latest_assessment();
        let here = room
            .map(|room| room.score().bar_at(room.position()))
            .map(|bar| BarRange {
                first: bar,
                last: bar,
            });
        let bars = bars
            .or(self
                .practice
                .as_ref()
                .and_then(|practice| practice.struggle?.bars))
            .or(assessment.and_then(|result| result.worst_passage()))
            .or(here);
        let lead_of_right = assessment
            .iter()
            .flat_map(|result| &result.bars)
            .filter_map(|bar| Some(bar.right? - bar.left?))
            .sum::<f32>();
        let weaker = if lead_of_right > 0.0 {
            Hands::Left
        } else {
            Hands::Right
        };
        let rungs = ladder(
            piece.as_ref(),
            &setup,
            bars,
            weaker,
            self.data.old_favourite.as_deref(),
        );
        let mut menu = Menu::new(title)
            .text("Everyone gets stuck. Your level stays as it is.")
            .fleeting();
        for (key, rung) in ('1'..).zip(rungs) {
            let (words, piece, setup) = (self.rung_in_words(&rung), piece.clone(), setup.clone());
            menu = menu.item(key, words, |app| app.climb(rung, piece, setup));
        }
        self.pause_practice();
        self.show(menu);
    }

    /// What is being practised, or else what was last.
    fn piece_in_hand(&self) -> Option<&Piece> {
        let on_screen = self
            .timed_piece()
            .or(self
                .results
                .as_ref()
                .and_then(|results| results.piece.as_ref()))
            .or(self.practice.as_ref().map(|practice| &practice.piece));
        let latest = self
            .data
            .trouble
            .as_ref()
            .map(|trouble| &trouble.piece)
            .or(self.data.current_piece.as_ref());
        on_screen.or_else(|| self.data.shelf.get(latest?))
    }

    fn rung_in_words(&self, rung: &Rung) -> String {
        match rung {
            Rung::Slower(speed) => {
                format!("Slower: {:.0}% of the tempo, with a click", 100.0 * speed)
            }
            Rung::OneHand(hands) => format!("The {} alone", hands.words()),
            Rung::FewerBars(bars) => format!("Just {bars}"),
            Rung::EasierVersion => "An easier version of it".into(),
            Rung::EasierPiece => "A similar piece, but easier".into(),
            Rung::OldFavourite(id) => {
                format!("An old favourite: {}", self.data.shelf.name_of(Some(id)))
            }
            Rung::Break => "A break".into(),
        }
    }

    fn climb(&mut self, rung: Rung, piece: Option<Piece>, setup: Setup) {
        match (rung, piece) {
            (Rung::Slower(speed), Some(piece)) => self.practise(
                &piece.id,
                Setup {
                    speed,
                    metronome: true,
                    ..setup
                },
            ),
            (Rung::OneHand(hands), Some(piece)) => {
                self.practise(&piece.id, Setup { hands, ..setup })
            }
            (Rung::FewerBars(bars), Some(piece)) => self.practise(
                &piece.id,
                Setup {
                    passage: Some(bars),
                    ..setup
                },
            ),
            (Rung::EasierVersion, Some(piece)) => self.offer_versions(piece),
            (Rung::OldFavourite(id), _) => self.practise(&id, Setup::default()),
            (Rung::EasierPiece, piece) => self.switch_easier(true, piece.map(|piece| piece.id)),
            _ => {
                self.show_tab(Screen::Today);
                self.say("Stand up and shake out your hands. The piece will wait.");
            }
        }
    }

    pub(super) fn switch_easier(&mut self, on: bool, piece: Option<String>) {
        let now = self.now.wall;
        self.show_tab(Screen::Today);
        self.today = Default::default();
        self.save(
            move |library| library.switch_easier(on, piece.clone(), now),
            move |app, ()| {
                app.say(if on {
                    "Easier mode is on. Two pieces that go well turn it off."
                } else {
                    "Easier mode is off."
                });
            },
        );
    }
}
