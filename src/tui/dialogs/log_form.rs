//! A self-assessment: a digit rates, a letter gives the mood, and Enter saves.

use crossterm::event::{Event, KeyCode, KeyEvent};
use ratatui::Frame;
use ratatui::layout::Rect;
use ratatui::style::Styled;
use ratatui::text::{Line, Span};
use strum::VariantArray;
use tui_input::Input;
use tui_input::backend::crossterm::EventHandler;

use super::{Dialog, open};
use crate::records::{LogEntry, Mood, RATINGS, typed};
use crate::text::one_line;
use crate::tui::app::App;
use crate::tui::recording::TakeId;
use crate::tui::theme::Theme;
use crate::tui::widgets::draw_input;

const FIELDS: [&str; 5] = ["Note", "Minutes", "When", "Bars", "Tempo"];

pub struct LogForm {
    title: String,
    entry: LogEntry,
    take: Option<TakeId>,
    /// What each field held at first. One that is left alone keeps its exact value.
    shown: [String; FIELDS.len()],
    fields: [Input; FIELDS.len()],
    /// `None` while digits and letters choose the rating and the mood.
    focus: Option<usize>,
    /// Whether the next character replaces a number, as it does on first coming to it.
    overtypes: bool,
    mistake: Option<String>,
    /// Whether saving stops the timer.
    pub stops_timer: bool,
}

impl From<LogForm> for Dialog {
    fn from(form: LogForm) -> Self {
        Self::Log(Box::new(form))
    }
}

impl LogForm {
    pub fn new(app: &App, name: &str, entry: LogEntry, take: Option<TakeId>) -> Self {
        let is_now = entry.id == 0 && app.now.wall.duration_since(entry.at).as_mins() < 1;
        let shown = [
            one_line(&entry.note),
            format!("{}", (entry.minutes * 10.0).round() / 10.0),
            if is_now {
                "now".into()
            } else {
                app.calendar.written(entry.at)
            },
            entry
                .bars
                .map(|bars| format!("{}-{}", bars.first, bars.last))
                .unwrap_or_default(),
            entry.bpm.map(|bpm| bpm.to_string()).unwrap_or_default(),
        ];
        Self {
            title: format!("Log: {name}"),
            entry,
            take,
            fields: shown.clone().map(Input::new),
            shown,
            focus: None,
            overtypes: false,
            mistake: None,
            stops_timer: false,
        }
    }

    pub(super) fn takes_text(&self) -> bool {
        self.focus.is_some()
    }

    pub(super) fn press(mut self: Box<Self>, key: KeyEvent, app: &mut App) {
        self.mistake = None;
        match (key.code, self.focus) {
            (KeyCode::Enter, _) => match self.filled_in(app) {
                Ok(entry) if self.stops_timer => return app.log_timed(entry),
                Ok(entry) => return app.save_entry(entry, self.take),
                Err((field, mistake)) => (self.focus, self.mistake) = (Some(field), Some(mistake)),
            },
            (KeyCode::Tab | KeyCode::Down, focus) | (KeyCode::Char('j'), focus @ None) => self
                .go_to(focus.map_or(Some(0), |field| {
                    (field + 1 < FIELDS.len()).then_some(field + 1)
                })),
            (KeyCode::BackTab | KeyCode::Up, focus) => {
                self.go_to(focus.map_or(Some(FIELDS.len() - 1), |field| field.checked_sub(1)))
            }
            (KeyCode::Char(letter), None) => self.choose(letter.to_ascii_lowercase()),
            (code, Some(field)) => {
                if std::mem::take(&mut self.overtypes) && matches!(code, KeyCode::Char(_)) {
                    self.fields[field].reset();
                }
                self.fields[field].handle_event(&Event::Key(key));
            }
            _ => {}
        }
        app.dialog = Some(Dialog::Log(self));
    }

    fn go_to(&mut self, focus: Option<usize>) {
        (self.focus, self.overtypes) = (focus, focus != Some(0));
    }

    /// Choosing a rating or a mood again clears it.
    fn choose(&mut self, letter: char) {
        if let Some(rating @ 1..=5) = letter.to_digit(10).map(|digit| digit as u8) {
            self.entry.rating = (self.entry.rating != Some(rating)).then_some(rating);
        } else if let Some(&mood) = Mood::VARIANTS
            .iter()
            .find(|mood| mood.to_string().starts_with(letter))
        {
            self.entry.mood = (self.entry.mood != Some(mood)).then_some(mood);
        } else if let Some(field) = FIELDS[..3]
            .iter()
            .position(|name| name.to_lowercase().starts_with(letter))
        {
            self.go_to(Some(field));
        }
    }

    /// The entry, or else the field that is wrong and why.
    fn filled_in(&self, app: &App) -> Result<LogEntry, (usize, String)> {
        let mut entry = self.entry.clone();
        let now = app.now.wall.to_zoned_datetime(app.calendar.zone.clone());
        for (field, text) in self
            .fields
            .iter()
            .map(Input::value)
            .enumerate()
            .filter(|(field, text)| *text != self.shown[*field])
        {
            let given = Some(text).filter(|text| !text.trim().is_empty());
            let read = match field {
                0 => {
                    entry.note = text.trim().into();
                    continue;
                }
                1 => typed::minutes(text).map(|minutes| entry.minutes = minutes),
                2 => typed::moment(given.unwrap_or("now"), &now).map(|at| entry.at = at),
                3 => typed::any_bars(text).map(|bars| entry.bars = bars),
                _ => given
                    .map(typed::tempo)
                    .transpose()
                    .map(|bpm| entry.bpm = bpm),
            };
            read.map_err(|mistake| (field, mistake))?;
        }
        Ok(entry)
    }

    pub(super) fn draw(&self, theme: &Theme, frame: &mut Frame, area: Rect) {
        let inner = open(frame, area, theme, &self.title, FIELDS.len() + 7);
        let key_style = if self.focus.is_none() {
            theme.key
        } else {
            theme.quiet
        };
        let choice = |key: String, words: String, is_chosen: bool| match is_chosen {
            true => vec![format!("[{key}{words}]").set_style(theme.selected)],
            false => vec![
                " ".into(),
                key.set_style(key_style),
                Span::from(words + " "),
            ],
        };
        let ratings = (1..).zip(RATINGS).flat_map(|(rating, words)| {
            choice(
                rating.to_string(),
                format!(" {words}"),
                self.entry.rating == Some(rating),
            )
        });
        let moods = Mood::VARIANTS.iter().flat_map(|mood| {
            choice(
                mood.to_string()[..1].into(),
                mood.to_string()[1..].into(),
                self.entry.mood == Some(*mood),
            )
        });
        let questions = [
            Line::styled("How did it go?", theme.quiet),
            ratings.collect(),
            Line::styled("How do you feel? Press the first letter.", theme.quiet),
            moods.collect(),
        ];
        let rows: Vec<_> = inner.rows().collect();
        questions
            .into_iter()
            .zip(&rows)
            .for_each(|(line, row)| frame.render_widget(line, *row));
        for (field, row) in (0..FIELDS.len()).zip(rows.iter().skip(5)) {
            draw_input(
                frame,
                *row,
                &format!("{:9}", FIELDS[field]),
                &self.fields[field],
                theme,
                self.focus == Some(field),
            );
        }
        let advice = ratatui::widgets::Paragraph::new(self.mistake.as_deref().unwrap_or_default())
            .style(theme.bad)
            .wrap(Default::default());
        frame.render_widget(
            advice,
            rows.iter()
                .skip(5 + FIELDS.len())
                .copied()
                .reduce(Rect::union)
                .unwrap_or_default(),
        );
    }
}
