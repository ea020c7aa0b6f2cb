//! How surprising each thing that a player may do is, in nats: about minus the logarithm of its
//! probability. The values were fitted by coordinate descent on the tuning pieces that
//! `docs/following.md` names.

/// Leaving out one note, and one of the other hand's, which may only be lagging.
const MISSED: f32 = 6.5;
const MISSED_BY_OTHER: f32 = 4.1;
/// Leaving out a whole chord, besides its notes.
const SKIPPED_CHORD: f32 = 1.0;
/// The most for any notes whose time has passed, as when a passage is fluffed in tempo.
const FLUFFED: f32 = 12.0;
/// Playing a note that is written but out of scope.
pub const OUT_OF_SCOPE: f32 = 2.0;
/// Going on with one hand alone, and taking up the other again.
pub const HAND_DROPPED: f32 = 15.0;
pub const HAND_RESUMED: f32 = 4.0;
/// Turning out to play one hand alone, just after starting.
pub const HAND_CHOSEN: f32 = 3.9;
/// Going on from another pass through the same written bar.
pub const FORK: f32 = 2.0;

/// A note that is not written.
pub const EXTRA: f32 = 8.4;
/// The same, within a tone of a note that is, and on a key of the last few chords.
pub const EXTRA_NEAR: f32 = 7.0;
pub const EXTRA_LATELY: f32 = 4.5;
/// The same, just after its neighbour, as in a mordent that the score does not mark.
pub const FLICK: f32 = 4.9;
/// Besides, for its not coming together with another note.
pub const EXTRA_ALONE: f32 = 5.7;
/// The most by which a run of unwritten notes makes the next less surprising.
const SLOPPY: f32 = 3.5;
/// Striking a key of the present chord again.
pub const RESTRUCK: f32 = 4.5;
/// A note of a written ornament, and of a trill that the score does not mark.
pub const ORNAMENT: f32 = 1.5;
pub const TRILL: f32 = 4.9;
/// Beginning the next chord with a key that is near a right one.
pub const WRONG: f32 = 5.6;
pub const WRONG_FAR: f32 = 11.0;

/// Any step to, from or among grace notes, whose timing is free.
pub const GRACE: f32 = 2.9;
/// Coming back for a note of an earlier chord.
const STRAGGLER: f32 = 0.37;
const STRAGGLER_SECONDS: f32 = 0.12;
const STRAGGLER_SLOPE: f32 = 1.5;

/// The usual gap between the notes of a chord, plain and rolled.
const CHORD_SECONDS: f32 = 0.035;
const SPREAD_SECONDS: f32 = 0.15;
const CHORD_SLOPE: f32 = 1.4;

/// Moving on to another chord exactly in time.
const STEP: f32 = 0.3;
/// Added to both lengths before comparing them, since short ones are the less exact.
const JITTER_SECONDS: f32 = 0.04;
/// The usual error of a length, as the logarithm of a ratio.
const EARLY_WIDTH: f32 = 0.49;
const LATE_WIDTH: f32 = 0.25;
const EARLY_SLOPE: f32 = 1.8;
const LATE_SLOPE: f32 = 1.3;
/// A stop of any length costs no more than this.
const STOP: f32 = 5.0;
/// How many times wider the errors are while the tempo is unknown.
const UNKNOWN_TEMPO_WIDTH: f32 = 3.0;

/// Going somewhere else in the piece, without a break and after a long one.
const JUMP: f32 = 12.0;
const JUMP_AFTER_BREAK: f32 = 2.0;
/// Besides, for jumping in the middle of a chord or a run, which is up to these seconds after a note.
const JUMP_IN_HASTE: f32 = 8.1;
const HASTE_SECONDS: f32 = 0.1;

/// Seconds of unwritten silence that make half a long break.
const BREAK_SECONDS: f32 = 0.5;
/// Besides, for somebody who is playing through, and after how many notes half of that is due.
const PLAYING_THROUGH: f32 = 2.0;
const THROUGH_NOTES: f32 = 40.0;
/// The most by which a jump is less surprising when the notes of late have made no sense.
const LOST: f32 = 8.0;
/// A written silence is a chance to jump too, and counts for this share.
const RESTING_SHARE: f32 = 0.39;
/// Besides, for beginning the new passage with a wrong note.
pub const FALSE_START: f32 = 1.0;
/// Starting somewhere other than where expected.
pub const START_ELSEWHERE: f32 = 1.1;
/// Players go back more than forward, and near more than far.
const JUMP_FORWARD: f32 = 0.3;
const JUMP_DISTANCE_SLOPE: f32 = 1.4;
/// Within about this many chords, distance makes no difference.
const JUMP_NEARBY: f32 = 4.3;
/// Landing on the very next chord. No other landing is cheaper, or a stop before a reprise would
/// send the follower back to the first time.
pub const RESUMING: f32 = 0.5;
/// Landing anywhere but on the first chord of a bar.
pub const MID_BAR: f32 = 2.3;
/// Landing where the last jump did, or at the very beginning, however far that is.
pub const LAST_LANDING: f32 = 1.0;
/// The share of a jump's cost that is due for going round the same loop as last time.
pub const LOOPING: f32 = 0.4;
pub const BEGINNING: f32 = 5.9;

/// A heavy-tailed penalty, as of Student's t distribution.
fn tail(error: f32, width: f32, slope: f32) -> f32 {
    slope * (1.0 + (error / width).powi(2)).ln()
}

/// Leaving out notes and whole `chords`. `timing` has the seconds that went by and that they need.
pub fn omissions(own: u32, others: u32, chords: u32, timing: Option<(f32, f32)>) -> f32 {
    let cost =
        own as f32 * MISSED + others as f32 * MISSED_BY_OTHER + chords as f32 * SKIPPED_CHORD;
    match timing {
        Some((taken, expected)) if taken > 0.6 * expected => cost * FLUFFED / (cost + FLUFFED),
        _ => cost,
    }
}

/// Adding a note to a chord, `gap` seconds after the last.
pub fn in_chord(gap: f32, spread: bool) -> f32 {
    tail(
        gap,
        if spread {
            SPREAD_SECONDS
        } else {
            CHORD_SECONDS
        },
        CHORD_SLOPE,
    )
}

/// Playing a note that was passed over, `behind` seconds after its time.
pub fn straggler(behind: f32) -> f32 {
    STRAGGLER + tail(behind, STRAGGLER_SECONDS, STRAGGLER_SLOPE)
}

/// How much longer than `expected` seconds something took, as the logarithm of a ratio.
pub fn stretch(taken: f32, expected: f32) -> f32 {
    ((taken + JITTER_SECONDS) / (expected + JITTER_SECONDS)).ln()
}

/// Reaching a chord with this [`stretch`], when `timed` earlier steps have told the tempo.
pub fn step(stretch: f32, timed: u8) -> f32 {
    let doubt = 1.0 + UNKNOWN_TEMPO_WIDTH / (1.0 + f32::from(timed)).powi(2);
    STEP + if stretch < 0.0 {
        tail(stretch, EARLY_WIDTH * doubt, EARLY_SLOPE)
    } else {
        tail(stretch, LATE_WIDTH * doubt, LATE_SLOPE).min(STOP)
    }
}

/// How much less an unwritten note costs after about `sloppiness` others.
pub fn allowance(sloppiness: f32) -> f32 {
    SLOPPY * sloppiness / (sloppiness + 1.5)
}

/// Jumping `gap` seconds after a note, with the next chord `overdue` by these seconds.
pub fn jump(gap: f32, overdue: f32) -> f32 {
    let silence = overdue.clamp(0.0, gap).max(RESTING_SHARE * gap);
    let unbroken = 1.0 / (1.0 + (silence / BREAK_SECONDS).powi(2));
    let haste = JUMP_IN_HASTE / (1.0 + (gap / HASTE_SECONDS).powi(2));
    JUMP_AFTER_BREAK + (JUMP - JUMP_AFTER_BREAK) * unbroken + haste
}

/// How much less a jump costs after about `sloppiness` unwritten notes. One slip counts for little.
pub fn lostness(sloppiness: f32) -> f32 {
    LOST * sloppiness.powi(2) / (sloppiness.powi(2) + 9.0)
}

/// Jumping this many notes after the last jump, if there was one. Who has just gone back is
/// practising, and will again.
pub fn perseverance(notes: Option<u32>) -> f32 {
    PLAYING_THROUGH * notes.map_or(1.0, |notes| notes as f32 / (notes as f32 + THROUGH_NOTES))
}

/// Landing this many chords ahead. It grows with the distance either way.
pub fn distance(chords: isize) -> f32 {
    let direction = if chords > 0 { JUMP_FORWARD } else { 0.0 };
    direction + JUMP_DISTANCE_SLOPE * (JUMP_NEARBY + chords.unsigned_abs() as f32).ln()
}
