//! What can be done with the chosen piece, wherever it is listed.

mod fetch;
mod manage;
mod preview;

use crate::coach::{Coach, Request};
use crate::practice::Setup;
use crate::records::{LogEntry, Origin, Piece, typed};
use crate::tui::action::{Action, Screen};
use crate::tui::app::App;
use crate::tui::dialogs::{LogForm, Menu, Prompt};

/// For a first entry, when there is no last time to go by.
const USUAL_MINUTES: f64 = 15.0;
const SIMILAR_PIECES: usize = 6;

impl App {
    pub(in crate::tui) fn chosen_piece(&self) -> Option<&Piece> {
        match self.screen() {
            Screen::Today => self
                .data
                .shelf
                .get(self.today.cursor.on(&self.offers_today())?.piece),
            Screen::Library => self
                .data
                .shelf
                .get(self.library.cursor.on(&self.library.rows)?),
            Screen::Details => self.detailed_piece(),
            _ => None,
        }
    }

    pub(super) fn act_on_piece(&mut self, action: Action) {
        let Some(piece) = self.chosen_piece().cloned() else {
            return;
        };
        let (name, now) = (piece.name(), self.now.wall);
        match action {
            Action::Open => self.practise(&piece.id, Setup::default()),
            Action::Timer => self.open_timer(&piece),
            Action::Log => self.log_practice(Some(&piece)),
            Action::Preview => self.preview(piece),
            Action::Details => self.show_details(piece),
            Action::Download if piece.origin == Origin::Catalogue => self.fetch(&piece, |_, _| {}),
            Action::MoreLike => self.show_more_like(piece),
            Action::Versions => self.offer_versions(piece),
            Action::SetLevel => self.ask_piece_level(piece),
            Action::Manage => self.manage(piece),
            Action::Dismiss => self.mark(
                &piece.id,
                move |marks| marks.dismissed = Some(now),
                format!("{name} will not be suggested for three months."),
            ),
            Action::Favourite => {
                let on = !piece.marks.favourite;
                self.mark(
                    &piece.id,
                    move |marks| marks.favourite = on,
                    format!(
                        "{name} is {} a favourite.",
                        if on { "now" } else { "no longer" }
                    ),
                );
            }
            Action::Assign => {
                let on = !piece.marks.assigned;
                self.mark(
                    &piece.id,
                    move |marks| marks.assigned = on,
                    format!(
                        "{name} is {} set by your teacher.",
                        if on { "now" } else { "no longer" }
                    ),
                );
            }
            _ => {}
        }
    }

    pub(super) fn log_practice(&mut self, piece: Option<&Piece>) {
        let id = piece.map(|piece| piece.id.clone());
        let last_time = self
            .data
            .history
            .log
            .iter()
            .rev()
            .find(|entry| entry.piece == id && entry.take.is_none() && entry.minutes >= 1.0);
        let entry = LogEntry {
            at: self.now.wall,
            piece: id,
            minutes: last_time.map_or(USUAL_MINUTES, |entry| entry.minutes.round()),
            ..LogEntry::default()
        };
        self.show(LogForm::new(
            self,
            &self.data.shelf.name_of(entry.piece.as_deref()),
            entry,
            None,
        ));
    }

    fn ask_piece_level(&mut self, piece: Piece) {
        let hint =
            piece
                .estimate
                .as_ref()
                .map_or("0 to 10, as the exam grades.".into(), |estimate| {
                    format!(
                        "0 to 10, as the exam grades. Leave it empty for the model's {:.1}.",
                        estimate.level
                    )
                });
        self.show(Prompt::new(
            format!("Level of {}", piece.name()),
            hint,
            move |app, text| {
                let level = if text.trim().is_empty() && piece.estimate.is_some() {
                    None
                } else {
                    Some(typed::level(text)?)
                };
                app.mark(
                    &piece.id,
                    move |marks| marks.level = level,
                    level.map_or("The model's level stands.".into(), |level| {
                        format!("Its level is now {level:.1}.")
                    }),
                );
                Ok(())
            },
        ));
    }

    fn show_more_like(&mut self, piece: Piece) {
        let (now, name) = (self.now.wall, piece.name());
        let seek = move |library: &crate::library::Library| {
            let (shelf, history, calendar) =
                (library.shelf()?, library.history()?, library.calendar());
            let request = Request {
                like: Some(&piece),
                count: SIMILAR_PIECES,
                childrens_tunes: library.settings.childrens_tunes || piece.for_children,
                ..Request::default()
            };
            Ok(Coach::new(&shelf, &history, &calendar, now).suggest(request))
        };
        self.ask(seek, move |app, similar| {
            app.show_tab(Screen::Today);
            app.today = super::Today {
                similar: Some((name, similar)),
                ..Default::default()
            };
        });
    }

    pub(in crate::tui) fn offer_versions(&mut self, piece: Piece) {
        if piece.origin == Origin::Catalogue {
            return self.offer_fetch(&piece, Self::offer_versions);
        }
        let original = piece.clone();
        self.ask(
            move |library| library.easier_versions(&original),
            move |app, easier| {
                let best = easier.best_for(app.data.learner.prepared.level);
                let text = if best.is_some() {
                    "Each keeps the tune and the bass. The fullest that fits you is chosen."
                } else {
                    "It is already as plain as Etude can make it."
                };
                let mut menu = Menu::new(format!(
                    "Easier than {:.1}: {}",
                    piece.level(),
                    piece.name()
                ))
                .text(text)
                .starting_at(best.unwrap_or(0));
                for (key, version) in ('1'..).zip(easier.versions) {
                    let piece = piece.clone();
                    menu = menu.item(
                        key,
                        format!("{:.1}  {}", version.level, version.description),
                        move |app| {
                            app.ask(
                                move |library| library.keep_version(&piece, version.name),
                                |app, id| app.practise(&id, Setup::default()),
                            );
                        },
                    );
                }
                let passage = easier.easiest_passage;
                let words = passage
                    .map(|bars| format!("Its easiest passage, {bars}, as written"))
                    .unwrap_or_default();
                app.show(menu.item_if(passage.is_some(), 'p', words, move |app| {
                    app.practise(
                        &piece.id,
                        Setup {
                            passage,
                            ..Setup::default()
                        },
                    )
                }));
            },
        );
    }
}
