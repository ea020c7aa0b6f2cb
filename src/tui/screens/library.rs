//! The library: every piece, to search, filter and add to.

use std::path::PathBuf;

use ratatui::Frame;
use ratatui::layout::{Constraint, Layout, Rect};
use ratatui::style::Styled;
use ratatui::text::Line;
use ratatui::widgets::{Paragraph, Wrap};
use strum::VariantArray;

use super::piece_view::{demand_lines, piece_line};
use crate::coach::Stage;
use crate::library::{Added, LibraryError};
use crate::records::{Origin, Query, Sort, typed};
use crate::score::KeyRange;
use crate::text::{counted, harmless};
use crate::tui::action::Action;
use crate::tui::app::App;
use crate::tui::dialogs::{Menu, Prompt};
use crate::tui::widgets::{Cursor, Search, draw_rows, key_hints, panel};

/// More problems than this are counted, not listed.
const PROBLEMS_SHOWN: usize = 6;

#[derive(Default)]
pub struct LibraryTab {
    pub search: Search,
    filter: Filter,
    /// As typed, and as read.
    levels: Option<(String, (f32, f32))>,
    sort: Sort,
    /// Piece ids.
    pub rows: Vec<String>,
    pub cursor: Cursor,
    /// A piece to go to once it is listed.
    awaited: Option<String>,
    was_listed: bool,
}

#[derive(Clone, Copy, Default, PartialEq, Eq, strum::Display, VariantArray)]
#[strum(serialize_all = "lowercase")]
enum Filter {
    #[default]
    All,
    Playable,
    Mine,
    Favourites,
    #[strum(to_string = "fits my keys")]
    Fitting,
}

fn after<T: VariantArray + PartialEq + Copy>(value: T) -> T {
    T::VARIANTS
        .iter()
        .copied()
        .skip_while(|other| *other != value)
        .nth(1)
        .unwrap_or(T::VARIANTS[0])
}

impl App {
    /// Keeps the cursor on its piece.
    pub(in crate::tui) fn list_library(&mut self) {
        let tab = &mut self.library;
        let query = Query {
            text: tab.search.input.value().into(),
            levels: tab.levels.as_ref().map(|(_, levels)| *levels),
            collection: None,
            playable: tab.filter == Filter::Playable,
            own: tab.filter == Filter::Mine,
            favourites: tab.filter == Filter::Favourites,
            fits: (tab.filter == Filter::Fitting)
                .then(|| self.preferences.instrument.unwrap_or(KeyRange::PIANO)),
            sort: tab.sort,
        };
        let found = self.data.shelf.search(&query);
        let place_of = |id: &String| found.iter().position(|piece| piece.id == *id);
        let place = tab
            .awaited
            .take_if(|id| place_of(id).is_some())
            .as_ref()
            .or(tab.cursor.on(&tab.rows))
            .and_then(place_of);
        let is_first_look = !std::mem::replace(&mut tab.was_listed, true);
        let at_level = || {
            found
                .iter()
                .position(|piece| piece.level() >= self.data.learner.prepared.level)
                .filter(|_| is_first_look)
        };
        tab.cursor = place.or_else(at_level).map_or(tab.cursor, Cursor);
        tab.rows = found.into_iter().map(|piece| piece.id.clone()).collect();
    }

    pub(in crate::tui) fn act_on_library(&mut self, action: Action) {
        let tab = &mut self.library;
        match action {
            _ if tab.cursor.step(action, tab.rows.len()) => return,
            Action::Search => return tab.search.is_active = true,
            Action::Back if tab.search.is_shown() => tab.search = Search::default(),
            Action::Back => (tab.filter, tab.levels) = (Filter::All, None),
            Action::Filter => tab.filter = after(tab.filter),
            Action::Sort => tab.sort = after(tab.sort),
            Action::Levels => return self.ask_levels(),
            Action::Add => {
                return self.show(Prompt::for_path(
                    "Add a file or a folder",
                    "MIDI, MusicXML or kern. Type its path, or drop it on this window.",
                    Self::add_files,
                ));
            }
            Action::AddPaper => return self.ask_for_paper_piece(),
            Action::DownloadAll => return self.offer_to_fetch_all(),
            _ => return self.act_on_piece(action),
        }
        self.list_library();
    }

    fn ask_levels(&mut self) {
        self.show(Prompt::new(
            "Show levels",
            "Such as 3, or 2-4. Leave it empty for all.",
            |app, text| {
                let given = Some(text.trim()).filter(|text| !text.is_empty());
                app.library.levels = given
                    .map(|text| typed::levels(text).map(|levels| (text.into(), levels)))
                    .transpose()?;
                app.list_library();
                Ok(())
            },
        ));
    }

    fn add_files(&mut self, path: PathBuf) {
        self.labour(
            "Adding",
            move |library, progress| library.add(std::slice::from_ref(&path), progress),
            Self::tell_what_was_added,
        );
    }

    fn offer_to_fetch_all(&mut self) {
        let is_absent = |id: &&String| {
            self.data
                .shelf
                .get(id)
                .is_some_and(|piece| piece.origin == Origin::Catalogue)
        };
        let ids: Vec<_> = self
            .library
            .rows
            .iter()
            .filter(is_absent)
            .cloned()
            .collect();
        if ids.is_empty() {
            return self.say("Nothing in this list needs fetching.");
        }
        let menu = Menu::new("Fetch all that are shown")
            .text("Each piece's details give its licence and credit.");
        self.show(menu.item(
            'd',
            format!("Fetch {} from the internet", counted(ids.len(), "piece")),
            |app| {
                app.labour(
                    "Fetching",
                    move |library, progress| Ok(library.download_all(&ids, progress)),
                    Self::tell_what_was_added,
                );
            },
        ));
    }

    fn tell_what_was_added(&mut self, results: Vec<Result<Added, LibraryError>>) {
        let added: Vec<_> = results.iter().flatten().collect();
        let new = added.iter().filter(|added| added.is_new).count();
        let headline = format!(
            "{new} added, {} already there, {} failed",
            added.len() - new,
            results.len() - added.len()
        );
        let warnings = added.iter().flat_map(|added| {
            added.warnings.iter().map(|warning| {
                format!(
                    "{}: {warning}",
                    added.path.file_name().unwrap_or_default().display()
                )
            })
        });
        let problems: Vec<_> = results
            .iter()
            .filter_map(|result| result.as_ref().err())
            .map(ToString::to_string)
            .chain(warnings)
            .collect();
        added
            .first()
            .into_iter()
            .for_each(|first| self.go_to_own_piece(first.id.clone()));
        let more = problems
            .len()
            .checked_sub(PROBLEMS_SHOWN + 1)
            .map(|more| format!("And {} more. `etude library add` lists them all.", more + 1));
        let lines: Vec<_> = problems
            .iter()
            .take(PROBLEMS_SHOWN)
            .map(|problem| harmless(problem))
            .chain(more)
            .collect();
        if lines.is_empty() || self.dialog.is_some() {
            self.say(headline)
        } else {
            self.show(Menu::new(headline).text(lines.join("\n")).fleeting())
        }
    }

    fn go_to_own_piece(&mut self, id: String) {
        self.library = LibraryTab {
            filter: Filter::Mine,
            sort: self.library.sort,
            awaited: Some(id),
            was_listed: true,
            ..LibraryTab::default()
        };
        self.list_library();
    }

    fn ask_for_paper_piece(&mut self) {
        self.show(Prompt::new(
            "A piece from a book",
            "Its title, and the composer if you like: Minuet in G / Petzold",
            |app, text| {
                let (title, composer) = text.rsplit_once(" / ").unwrap_or((text, ""));
                let (title, composer) = (typed::title(title)?, composer.to_owned());
                app.show(Prompt::new(
                    format!("How hard is {title}?"),
                    "Its exam grade, roughly: 0 for a first piece, up to 10.",
                    move |app, text| {
                        let (title, composer, level) =
                            (title.clone(), composer.clone(), typed::level(text)?);
                        app.save(
                            move |library| library.add_paper(&title, &composer, level),
                            Self::go_to_own_piece,
                        );
                        Ok(())
                    },
                ));
                Ok(())
            },
        ));
    }

    pub(in crate::tui) fn draw_library(&self, frame: &mut Frame, area: Rect) {
        let (theme, tab) = (&self.look.theme, &self.library);
        let [list, pane] = area.layout(&Layout::horizontal([
            Constraint::Fill(1),
            Constraint::Length(if area.width >= 110 { 38 } else { 0 }),
        ]));
        let levels = tab
            .levels
            .as_ref()
            .map_or("any level".into(), |(text, _)| format!("level {text}"));
        let choices = [
            (Action::Filter, format!("show {}", tab.filter)),
            (Action::Levels, levels),
            (Action::Sort, format!("by {}", tab.sort)),
        ];
        let legend = Line::styled(
            " ↓ to fetch  ▤ on paper  ★ favourite  ✎ assigned ",
            theme.quiet,
        );
        let block = panel(theme, &counted(tab.rows.len(), "piece"))
            .title(
                key_hints(
                    theme,
                    choices.map(|(action, words)| (self.key_for(action), words)),
                )
                .right_aligned(),
            )
            .title_bottom(legend.right_aligned());
        let rows = tab.search.draw(frame, block.inner(list), theme);
        frame.render_widget(block, list);
        if tab.rows.is_empty() {
            let words = format!(
                "Nothing matches. {} shows more, and {} adds your own files.",
                self.key_for(Action::Back),
                self.key_for(Action::Add)
            );
            frame.render_widget(Line::styled(words, theme.quiet), rows);
        }
        draw_rows(frame, rows, theme, tab.cursor, &tab.rows, |id, width| {
            let Some(piece) = self.data.shelf.get(id) else {
                return [Line::default()];
            };
            let mut line = piece_line(piece, theme, width.saturating_sub(9));
            line.spans.push(match self.data.stages.get(id) {
                _ if !piece.fits(self.preferences.instrument) => {
                    " too wide".set_style(theme.warning)
                }
                Some(stage) => format!(" {stage}").set_style(if *stage == Stage::Learned {
                    theme.good
                } else {
                    theme.quiet
                }),
                None => "".into(),
            });
            [line]
        });
        if let Some(piece) = self.chosen_piece() {
            let lines = [
                vec![Line::styled(piece.name(), theme.title)],
                self.piece_facts(piece),
                vec![Line::default()],
                demand_lines(piece, theme),
            ]
            .concat();
            frame.render_widget(
                Paragraph::new(lines)
                    .wrap(Wrap { trim: true })
                    .block(panel(theme, "About")),
                pane,
            );
        }
    }
}
