//! Downloads from the catalogue, which the learner always asks for.

use crate::library::listing;
use crate::records::Piece;
use crate::tui::app::App;
use crate::tui::dialogs::Menu;

fn terms(piece: &Piece) -> String {
    listing(&piece.id)
        .map(|listing| format!("Licence: {}. Credit: {}.", listing.licence, listing.credit))
        .unwrap_or_default()
}

impl App {
    /// For a key whose purpose is something other than fetching.
    pub(in crate::tui) fn offer_fetch(
        &mut self,
        piece: &Piece,
        then: impl FnOnce(&mut App, Piece) + Send + 'static,
    ) {
        let wanted = piece.clone();
        self.show(Menu::new(piece.name()).text(terms(piece)).item(
            'd',
            "Fetch it from the internet",
            move |app| app.fetch(&wanted, then),
        ));
    }

    pub(super) fn fetch(
        &mut self,
        piece: &Piece,
        then: impl FnOnce(&mut App, Piece) + Send + 'static,
    ) {
        let id = piece.id.clone();
        self.labour(
            "Fetching",
            move |library, _| library.piece(&library.download(&id)?.id),
            |app, piece| {
                app.say(format!("Fetched. {}", terms(&piece)));
                then(app, piece);
            },
        );
    }
}
