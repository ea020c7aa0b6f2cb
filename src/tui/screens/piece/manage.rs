//! The rarer things to do with a piece: export, print, rename, choose parts, remove.

use crate::library::{Library, LibraryError, listing, write_score};
use crate::records::{Origin, Piece, typed};
use crate::store::Recipe;
use crate::text::counted;
use crate::tui::app::App;
use crate::tui::dialogs::{Menu, Prompt};

impl App {
    pub(super) fn manage(&mut self, piece: Piece) {
        let with = |act: fn(&mut App, Piece)| {
            let piece = piece.clone();
            move |app: &mut App| act(app, piece)
        };
        let (has_score, is_file) = (piece.has_score(), piece.origin == Origin::File);
        let menu = Menu::new(piece.name())
            .item_if(
                has_score,
                'x',
                "Export as MusicXML, to print",
                with(|app, piece| app.export(piece, "musicxml")),
            )
            .item_if(
                has_score,
                'm',
                "Export as MIDI",
                with(|app, piece| app.export(piece, "mid")),
            )
            .item_if(
                listing(&piece.id).is_some_and(|listing| listing.has_pdf()),
                'p',
                "Fetch its printable PDF",
                with(Self::fetch_pdf),
            )
            .item_if(
                !piece.playable(),
                'd',
                "Fetch it",
                with(|app, piece| app.fetch(&piece, |_, _| {})),
            )
            .item_if(piece.is_own(), 'r', "Rename it", with(Self::rename))
            .item_if(
                is_file,
                'c',
                "Choose which part to play",
                with(Self::choose_part),
            )
            .item_if(
                is_file,
                'h',
                "Share the notes between the hands afresh, or undo that",
                with(|app, piece| app.revise(piece, |recipe| recipe.guess_hands ^= true)),
            )
            .item_if(
                piece.is_own(),
                'D',
                "Remove it; its history stays",
                with(Self::remove_piece),
            );
        self.show(menu);
    }

    /// Writes a file, says where, and offers to open it.
    pub(in crate::tui) fn write_out(
        &mut self,
        label: &'static str,
        write: impl Fn(&Library) -> Result<std::path::PathBuf, LibraryError> + Send + 'static,
    ) {
        self.labour(
            label,
            move |library, _| write(library),
            |app, path| {
                let menu = Menu::new("Written")
                    .text(crate::text::harmless(&path.to_string_lossy()))
                    .fleeting();
                app.show(menu.item('o', "Open it", |app| {
                    app.ask(
                        move |_| Ok(opener::open(&path)),
                        |app, opened| {
                            opened.unwrap_or_else(|_| app.complain("No program here opens it."))
                        },
                    );
                }));
            },
        );
    }

    fn export(&mut self, piece: Piece, ending: &'static str) {
        self.write_out("Exporting", move |library| {
            let path = library.export_path(&format!("{}.{ending}", piece.id))?;
            write_score(&path, &library.score(&piece)?).map(|()| path)
        });
    }

    fn fetch_pdf(&mut self, piece: Piece) {
        self.write_out("Fetching", move |library| library.download_pdf(&piece.id));
    }

    fn rename(&mut self, piece: Piece) {
        let title = piece.title.clone();
        let prompt = Prompt::new("Title", "", move |app, text| {
            typed::title(text).map(|title| {
                app.revise(
                    Piece {
                        title,
                        ..piece.clone()
                    },
                    |_| {},
                )
            })
        });
        self.show(prompt.with_text(title));
    }

    fn choose_part(&mut self, piece: Piece) {
        let id = piece.id.clone();
        self.ask(
            move |library| library.parts(&id),
            move |app, parts| {
                let choose = |parts: Vec<usize>| {
                    let piece = piece.clone();
                    move |app: &mut App| {
                        app.revise(piece, move |recipe| recipe.parts.clone_from(&parts))
                    }
                };
                let menu = Menu::new("Which part do you play?")
                    .item('0', "The piano parts", choose(Vec::new()))
                    .item('a', "All of them", choose((0..parts.len()).collect()));
                let listed = ('1'..='9').chain('b'..='f').zip(parts.iter().enumerate());
                app.show(listed.fold(menu, |menu, (key, (part, (name, notes)))| {
                    menu.item(
                        key,
                        format!("{name} ({})", counted(*notes, "note")),
                        choose(vec![part]),
                    )
                }));
            },
        );
    }

    fn revise(&mut self, piece: Piece, change: impl Fn(&mut Recipe) + Send + 'static) {
        self.labour(
            "Grading",
            move |library, _| library.revise(piece.clone(), &change),
            |app, ()| {
                app.details = None;
                app.relearn_pieces();
                app.say("Changed, and graded afresh.");
            },
        );
    }

    fn remove_piece(&mut self, piece: Piece) {
        self.details = None;
        self.save(
            move |library| library.remove(&piece),
            |app, ()| app.say("Removed. Its history stays, and adding it again brings it back."),
        );
    }
}
