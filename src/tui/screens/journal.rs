//! The log: what the learner said and what Etude heard, newest first.

use ratatui::Frame;
use ratatui::layout::Rect;
use ratatui::style::Styled;
use ratatui::text::Line;

use crate::records::{LogEntry, Mood, spoken_minutes};
use crate::text::{counted, has_words, one_line, padded};
use crate::tui::action::{Action, Screen};
use crate::tui::app::App;
use crate::tui::dialogs::{LogForm, Menu, Picker};
use crate::tui::recording::TakeId;
use crate::tui::widgets::{Cursor, Search, draw_rows, panel};

#[derive(Default)]
pub struct Journal {
    pub search: Search,
    rows: Vec<Row>,
    pub cursor: Cursor,
}

/// A place in the snapshot's log or takes.
#[derive(Clone, Copy)]
enum Row {
    Entry(usize),
    Take(usize),
}

impl App {
    pub(in crate::tui) fn list_journal(&mut self) {
        let (history, shelf, words) = (
            &self.data.history,
            &self.data.shelf,
            self.journal.search.input.value(),
        );
        let entries = history
            .log
            .iter()
            .enumerate()
            .filter(|(_, entry)| entry.mentions(words, shelf))
            .map(|(place, entry)| (entry.at, Row::Entry(place)));
        let takes = history.takes.iter().enumerate().filter(|(_, take)| {
            words.is_empty() || has_words(&shelf.name_of(take.piece.as_deref()), words)
        });
        let mut rows: Vec<_> = takes
            .map(|(place, take)| (take.at, Row::Take(place)))
            .chain(entries)
            .collect();
        rows.sort_by_key(|(at, _)| *at);
        self.journal.rows = rows.into_iter().rev().map(|(_, row)| row).collect();
    }

    pub(in crate::tui) fn act_on_journal(&mut self, action: Action) {
        let journal = &mut self.journal;
        match (action, journal.cursor.on(&journal.rows).copied()) {
            _ if journal.cursor.step(action, journal.rows.len()) => {}
            (Action::Search, _) => journal.search.is_active = true,
            (Action::Back, _) => {
                journal.search = Search::default();
                self.list_journal();
            }
            (Action::Add, _) => self.show(Picker::new(
                "What did you practise?",
                self.recent_pieces(),
                |app, piece| app.log_practice(piece.as_ref()),
            )),
            (Action::Open, Some(Row::Entry(place))) => {
                let entry = self.data.history.log[place].clone();
                self.show(LogForm::new(
                    self,
                    &self.data.shelf.name_of(entry.piece.as_deref()),
                    entry,
                    None,
                ));
            }
            (Action::Open, Some(Row::Take(place))) => {
                self.review_again(self.data.history.takes[place].clone())
            }
            (Action::Remove, Some(row)) => self.offer_to_remove(row),
            _ => {}
        }
    }

    /// Newest first, and then what is suggested.
    fn recent_pieces(&self) -> Vec<String> {
        let history = &self.data.history;
        let played = history
            .log
            .iter()
            .rev()
            .take(50)
            .map(|entry| &entry.piece)
            .chain(history.takes.iter().rev().take(50).map(|take| &take.piece))
            .flatten();
        let mut seen = rustc_hash::FxHashSet::default();
        played
            .chain(
                self.data
                    .suggestions
                    .iter()
                    .map(|suggestion| &suggestion.piece),
            )
            .filter(|id| seen.insert(*id))
            .cloned()
            .collect()
    }

    fn offer_to_remove(&mut self, row: Row) {
        let history = &self.data.history;
        let (what, id, at, piece) = match row {
            Row::Entry(place) => (
                "entry",
                history.log[place].id,
                history.log[place].at,
                &history.log[place].piece,
            ),
            Row::Take(place) => (
                "take",
                history.takes[place].id,
                history.takes[place].at,
                &history.takes[place].piece,
            ),
        };
        let menu = Menu::new(format!("Remove this {what}?")).text(format!(
            "{}, {}",
            self.data.shelf.name_of(piece.as_deref()),
            self.calendar.written(at)
        ));
        self.show(
            menu.item('n', "No, keep it", |_| {})
                .item('y', "Yes, remove it", move |app| {
                    let remove = move |library: &crate::library::Library| {
                        Ok(if let Row::Entry(_) = row {
                            library.store.remove_entry(id)
                        } else {
                            library.store.remove_take(id)
                        }?)
                    };
                    app.save(remove, |app, ()| app.say("Removed."));
                }),
        );
    }

    /// `take` is the one that the entry rates.
    pub(in crate::tui) fn save_entry(&mut self, entry: LogEntry, take: Option<TakeId>) {
        let (mood, is_new) = (entry.mood, entry.id == 0);
        self.practice
            .iter_mut()
            .for_each(|practice| practice.accounted_until = self.now.wall);
        if let Some(take) = take {
            return self.save_rating(entry, take);
        }
        self.save(
            move |library| Ok(library.store.save_entry(&entry)?),
            move |app, _| app.answer_mood(mood.filter(|_| is_new)),
        );
    }

    /// Confirms a saved entry, with what follows from its mood.
    pub(super) fn answer_mood(&mut self, mood: Option<Mood>) {
        if matches!(mood, Some(Mood::Frustrated | Mood::Tired | Mood::Bored))
            && matches!(
                self.screen(),
                Screen::Today | Screen::Library | Screen::Details
            )
        {
            self.show_tab(Screen::Today);
            self.today = Default::default();
        }
        match mood {
            Some(Mood::Pain) => self.complain(Mood::PAIN_ADVICE),
            Some(Mood::Frustrated) => {
                self.say("Logged. That happens to everyone: Today now has easier pieces.")
            }
            Some(Mood::Tired | Mood::Bored) => {
                self.say("Logged. Today now has something different at the same level.")
            }
            _ if self.programme.is_some() => {}
            _ => self.say("Logged."),
        }
    }

    pub(in crate::tui) fn draw_journal(&self, frame: &mut Frame, area: Rect) {
        let (theme, journal, history) = (&self.look.theme, &self.journal, &self.data.history);
        let legend = Line::styled(" ✎ you said  ♪ Etude heard ", theme.quiet);
        let block = panel(theme, &counted(journal.rows.len(), "record"))
            .title_bottom(legend.right_aligned());
        let rows = journal.search.draw(frame, block.inner(area), theme);
        frame.render_widget(block, area);
        if journal.rows.is_empty() {
            frame.render_widget(
                Line::styled(
                    format!(
                        "Nothing here yet. Play something, or press {} to add an entry.",
                        self.key_for(Action::Add)
                    ),
                    theme.quiet,
                ),
                rows,
            );
        }
        draw_rows(
            frame,
            rows,
            theme,
            journal.cursor,
            &journal.rows,
            |row, width| {
                let (sign, at, piece, minutes, verdict, note) = match *row {
                    Row::Entry(place) => history.log.get(place).map(|entry| {
                        (
                            '✎',
                            entry.at,
                            &entry.piece,
                            entry.minutes,
                            entry.verdict(),
                            one_line(&entry.note),
                        )
                    }),
                    Row::Take(place) => history.takes.get(place).map(|take| {
                        (
                            '♪',
                            take.at,
                            &take.piece,
                            take.seconds / 60.0,
                            take.verdict(),
                            String::new(),
                        )
                    }),
                }
                .unwrap_or((
                    ' ',
                    self.now.wall,
                    &None,
                    0.0,
                    String::new(),
                    String::new(),
                ));
                let when = format!("{sign} {:12}", self.calendar.spoken(at, self.now.wall))
                    .set_style(theme.accent);
                let name = padded(
                    &self.data.shelf.name_of(piece.as_deref()),
                    width.saturating_sub(22),
                );
                let gap = if verdict.is_empty() || note.is_empty() {
                    ""
                } else {
                    ": "
                };
                [
                    Line::from(vec![
                        when,
                        name.into(),
                        format!("{:>8}", spoken_minutes(minutes)).into(),
                    ]),
                    Line::from(
                        format!(
                            "{:14}{}",
                            "",
                            padded(&format!("{verdict}{gap}{note}"), width.saturating_sub(14))
                        )
                        .set_style(theme.quiet),
                    ),
                ]
            },
        );
    }
}
