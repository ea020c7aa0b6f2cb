//! Joins tied notes, and counts grace notes back from their main note.

use rustc_hash::FxHashMap;

use crate::score::{Note, Quarters};

/// A note head as a notation format gives it.
pub struct Head {
    pub note: Note,
    /// From the top of its part.
    pub staff: usize,
    pub starts_tie: bool,
    pub stops_tie: bool,
}

/// A broken chord may be tied to notes a little later.
const WIDEST_TIE_GAP: Quarters = Quarters::whole(2);

/// The notes of each staff. Grace notes come in numbered from 1 in written order.
/// `landings` are the moments, in order, that the music reaches from elsewhere on the page.
pub fn into_staves(
    mut heads: Vec<Head>,
    staff_count: usize,
    landings: &[Quarters],
) -> Vec<Vec<Note>> {
    let after_jump = |time| landings.binary_search(&time).is_ok();
    count_graces_backwards(&mut heads);
    heads.sort_by_key(|head| (head.note.onset, std::cmp::Reverse(head.note.grace)));
    let mut staves = vec![Vec::<Note>::new(); staff_count];
    let mut open: [Vec<(usize, usize)>; 128] = std::array::from_fn(|_| Vec::new());
    for Head {
        mut note,
        staff,
        starts_tie,
        stops_tie,
    } in heads
    {
        let waiting = &mut open[usize::from(note.key())];
        waiting.retain(|&(staff, index)| staves[staff][index].end() + WIDEST_TIE_GAP >= note.onset);
        let misfit = |place: &usize| {
            let (from_staff, index) = waiting[*place];
            let from = &staves[from_staff][index];
            (
                (from.end() - note.onset).0.abs(),
                from_staff != staff,
                from.voice != note.voice,
            )
        };
        let newest = waiting.len().saturating_sub(8)..waiting.len();
        let start = newest
            .filter(|_| stops_tie && !after_jump(note.onset))
            .min_by_key(misfit);
        let place = if let Some((staff, index)) = start.map(|place| waiting.remove(place)) {
            let from = &mut staves[staff][index];
            from.duration = from.duration.max(note.end() - from.onset);
            from.grace = from.grace.min(note.grace);
            (staff, index)
        } else {
            note.tied_in = stops_tie && after_jump(note.onset);
            staves[staff].push(note);
            (staff, staves[staff].len() - 1)
        };
        if starts_tie && waiting.len() < 16 {
            waiting.push(place);
        }
    }
    staves
}

fn count_graces_backwards(heads: &mut [Head]) {
    let group = |head: &Head| (head.note.onset, head.staff, head.note.voice);
    let mut sizes = FxHashMap::<_, u8>::default();
    for head in heads.iter().filter(|head| head.note.is_grace()) {
        let size = sizes.entry(group(head)).or_default();
        *size = head.note.grace.max(*size);
    }
    for head in heads.iter_mut().filter(|head| head.note.is_grace()) {
        head.note.grace = sizes[&group(head)] - head.note.grace + 1;
    }
}
