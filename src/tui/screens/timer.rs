//! The practice timer and its metronome, which need neither a keyboard nor a score.

use jiff::SignedDuration;
use ratatui::Frame;
use ratatui::layout::{Constraint, Layout, Rect};
use ratatui::style::Styled;
use ratatui::text::Line;

use crate::practice::Metronome;
use crate::records::{LogEntry, Piece, RunningTimer, spoken_minutes, typed};
use crate::score::{BarRange, Micros};
use crate::tui::action::Action;
use crate::tui::app::App;
use crate::tui::dialogs::{LogForm, Menu, Prompt};
use crate::tui::effect::Effect;
use crate::tui::widgets::key_hints;
use crate::tui::widgets::music::BigText;

/// A timer that has run for longer was probably forgotten.
const LONGEST_MINUTES: f64 = 120.0;
const TEMPO_STEP: u16 = 4;
const LEAD_IN: Micros = Micros::from_millis(200);

pub struct TimerPage {
    bpm: u16,
    beats: u16,
    /// `None` while the metronome is off.
    first_beat: Option<Micros>,
    /// Whether the tempo means anything to the log.
    has_tempo: bool,
    bars: Option<BarRange>,
}

impl TimerPage {
    fn metronome(&self) -> Option<Metronome> {
        self.first_beat.map(|start| Metronome {
            start,
            bpm: self.bpm.into(),
            beats: self.beats,
        })
    }
}

/// Such as `04:07` or `1:04:07`.
pub fn clock_face(seconds: f64) -> String {
    match seconds as u64 {
        seconds @ ..3600 => format!("{:02}:{:02}", seconds / 60, seconds % 60),
        seconds => format!(
            "{}:{:02}:{:02}",
            seconds / 3600,
            seconds / 60 % 60,
            seconds % 60
        ),
    }
}

impl App {
    pub(in crate::tui) fn timed_piece(&self) -> Option<&Piece> {
        self.data.shelf.get(
            &self
                .preferences
                .timer
                .as_ref()
                .filter(|_| self.timer.is_some())?
                .piece,
        )
    }

    pub(in crate::tui) fn open_timer(&mut self, piece: &Piece) {
        match &self.preferences.timer {
            Some(running) if running.piece != piece.id => {
                self.say("This timer is still running. Log it or discard it first.")
            }
            Some(_) => {}
            None => {
                let timer = RunningTimer {
                    piece: piece.id.clone(),
                    since: self.now.wall,
                    paused_at: None,
                };
                self.prefer(move |preferences| preferences.timer = Some(timer.clone()));
            }
        }
        self.pause_practice();
        self.show_timer();
    }

    fn show_timer(&mut self) {
        let piece = self.preferences.timer.as_ref().map(|timer| &timer.piece);
        let last_tempo = self
            .data
            .history
            .log
            .iter()
            .rev()
            .filter(|entry| entry.piece.as_ref() == piece)
            .find_map(|entry| entry.bpm);
        self.timer = Some(TimerPage {
            bpm: last_tempo.unwrap_or(80),
            beats: 4,
            first_beat: None,
            has_tempo: false,
            bars: None,
        });
    }

    pub(in crate::tui) fn close_timer(&mut self) {
        self.effects
            .extend(self.timer.take().map(|_| Effect::Metronome(None)));
    }

    pub(in crate::tui) fn act_on_timer(&mut self, action: Action) {
        let now = self.now;
        match action {
            Action::Back => {
                self.close_timer();
                self.say(format!(
                    "The timer runs on. {} goes back to it.",
                    self.key_for(Action::Timer)
                ));
            }
            Action::Finish => self.finish_timer(),
            Action::Remove => self.show(
                Menu::new("Stop without logging?")
                    .item('n', "No, go on", |_| {})
                    .item('y', "Yes, discard the time", Self::stop_timer),
            ),
            Action::StartStop => self.prefer(move |preferences| {
                preferences
                    .timer
                    .iter_mut()
                    .for_each(|timer| timer.pause_or_resume(now.wall))
            }),
            Action::Click => {
                self.set_metronome(|page| page.first_beat = page.first_beat.xor(Some(now.clock)))
            }
            Action::More => self.set_metronome(|page| page.bpm = (page.bpm + TEMPO_STEP).min(400)),
            Action::Less => self.set_metronome(|page| page.bpm = (page.bpm - TEMPO_STEP).max(10)),
            Action::Beats => self.set_metronome(|page| page.beats = page.beats % 7 + 1),
            Action::Tempo => self.show(Prompt::new("Tempo", "Beats a minute.", |app, text| {
                typed::tempo(text).map(|bpm| app.set_metronome(|page| page.bpm = bpm))
            })),
            Action::Loop => self.show(Prompt::new(
                "Bars",
                "Such as 9-16. Leave it empty for the whole piece.",
                |app, text| {
                    typed::any_bars(text)
                        .map(|bars| app.timer.iter_mut().for_each(|page| page.bars = bars))
                },
            )),
            _ => {}
        }
    }

    fn set_metronome(&mut self, change: impl FnOnce(&mut TimerPage)) {
        let Some(page) = &mut self.timer else { return };
        change(page);
        (page.first_beat, page.has_tempo) =
            (page.first_beat.map(|_| self.now.clock + LEAD_IN), true);
        self.effects.push(Effect::Metronome(page.metronome()));
    }

    pub(in crate::tui) fn ask_about_forgotten_timer(&mut self) {
        if self
            .preferences
            .timer
            .as_ref()
            .is_some_and(|timer| timer.seconds(self.now.wall) > 60.0 * LONGEST_MINUTES)
        {
            self.show_timer();
            self.finish_timer();
        }
    }

    fn finish_timer(&mut self) {
        let Some((timer, page)) = self.preferences.timer.clone().zip(self.timer.as_mut()) else {
            return;
        };
        page.first_beat = None;
        self.effects.push(Effect::Metronome(None));
        let minutes = timer.seconds(self.now.wall) / 60.0;
        let entry = LogEntry {
            at: self.now.wall,
            piece: Some(timer.piece),
            minutes,
            bars: page.bars,
            bpm: page.has_tempo.then_some(page.bpm),
            ..LogEntry::default()
        };
        if minutes <= LONGEST_MINUTES {
            return self.show_timed_entry(entry);
        }
        let title = format!("The timer ran for {}", spoken_minutes(minutes));
        self.show(Prompt::new(
            title,
            "How long did you really practise? Such as 25 min, or 0 for not at all.",
            move |app, text| {
                match typed::minutes(text)? {
                    0.0 => app.stop_timer(),
                    minutes => {
                        let ended = timer
                            .since
                            .checked_add(SignedDuration::from_secs_f64(60.0 * minutes))
                            .map_or(entry.at, |ended| ended.min(entry.at));
                        app.show_timed_entry(LogEntry {
                            minutes,
                            at: ended,
                            ..entry.clone()
                        });
                    }
                }
                Ok(())
            },
        ));
    }

    fn show_timed_entry(&mut self, entry: LogEntry) {
        let mut form = LogForm::new(
            self,
            &self.data.shelf.name_of(entry.piece.as_deref()),
            entry,
            None,
        );
        form.stops_timer = true;
        self.show(form);
    }

    pub(in crate::tui) fn log_timed(&mut self, entry: LogEntry) {
        self.save_entry(entry, None);
        self.stop_timer();
        match self.programme {
            Some(_) => self.advance(),
            None => self.close_practice(),
        }
    }

    fn stop_timer(&mut self) {
        self.prefer(|preferences| preferences.timer = None);
        self.close_timer();
    }

    pub(in crate::tui) fn timer_wake(&self) -> Option<Micros> {
        let running = self
            .preferences
            .timer
            .as_ref()
            .filter(|timer| timer.paused_at.is_none());
        let second = running.map(|timer| {
            self.now.clock + Micros::from_seconds(1.001 - timer.seconds(self.now.wall).fract())
        });
        second
            .into_iter()
            .chain(
                self.timer
                    .as_ref()
                    .and_then(TimerPage::metronome)
                    .map(|metronome| metronome.next_beat(self.now.clock)),
            )
            .min()
    }

    pub(in crate::tui) fn draw_timer(&self, frame: &mut Frame, area: Rect) {
        let Some((timer, page)) = self.preferences.timer.as_ref().zip(self.timer.as_ref()) else {
            return;
        };
        let theme = &self.look.theme;
        let rows = [
            Constraint::Length(0),
            Constraint::Fill(1),
            Constraint::Length(1),
            Constraint::Length(1),
            Constraint::Length(1),
        ];
        let [_, face, state, beats, choices] = area.layout(&Layout::vertical(rows).spacing(1));
        let is_paused = timer.paused_at.is_some();
        let time = clock_face(timer.seconds(self.now.wall));
        frame.render_widget(
            BigText {
                text: &time,
                style: if is_paused { theme.quiet } else { theme.accent },
            },
            face,
        );
        frame.render_widget(
            Line::styled(
                format!("{time} {}", if is_paused { "paused" } else { "practised" }),
                theme.quiet,
            )
            .centered(),
            state,
        );
        let sounding = page
            .metronome()
            .and_then(|metronome| metronome.beat_at(self.now.clock));
        let beat = |beat| {
            if sounding == Some(beat) {
                " ███████ ".set_style(if beat == 1 { theme.accent } else { theme.text })
            } else {
                " ░░░░░░░ ".set_style(theme.border)
            }
        };
        frame.render_widget(
            (1..=page.beats).map(beat).collect::<Line>().centered(),
            beats,
        );
        let hints = [
            (
                self.key_for(Action::Click),
                format!(
                    "metronome {}",
                    if page.first_beat.is_some() {
                        "on"
                    } else {
                        "off"
                    }
                ),
            ),
            (
                format!(
                    "{} {}",
                    self.key_for(Action::More),
                    self.key_for(Action::Less)
                ),
                format!("{} BPM", page.bpm),
            ),
            (
                self.key_for(Action::Beats),
                format!("{} in a bar", page.beats),
            ),
            (
                self.key_for(Action::Loop),
                page.bars
                    .map_or("whole piece".into(), |bars| bars.to_string()),
            ),
        ];
        frame.render_widget(key_hints(theme, hints).centered(), choices);
    }
}
