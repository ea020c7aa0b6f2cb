//! The catalogue's downloads, from a mirror on this machine that serves the corpus.

use etude::config::{Mirrors, Paths, Settings};
use etude::library::Library;
use etude::records::{Origin, Query};

use crate::{repertoire, table};

const PDF: &[u8] = b"%PDF-1.4\n%%EOF\n";

fn mirror() -> String {
    let server = tiny_http::Server::http("127.0.0.1:0").unwrap();
    let base = format!("http://{}", server.server_addr());
    let on_github = table("repertoire/catalogue.csv").into_iter().map(|row| {
        (
            format!("/{}/{}/{}", row["repo"], row["commit"], row["path"]),
            format!("files/{}/{}", row["repo"], row["path"]),
        )
    });
    let on_mutopia = table("repertoire/mutopia.csv").into_iter().map(|row| {
        (
            format!("/{}", row["midi_url"].splitn(4, '/').nth(3).unwrap()),
            row["file"].clone(),
        )
    });
    let files: std::collections::HashMap<_, _> = on_github.chain(on_mutopia).collect();
    std::thread::spawn(move || {
        for request in server.incoming_requests() {
            let path = percent_encoding::percent_decode_str(request.url())
                .decode_utf8()
                .unwrap()
                .into_owned();
            let bytes = if path.ends_with(".pdf") {
                PDF.into()
            } else {
                std::fs::read(repertoire(&files[&path])).unwrap()
            };
            request
                .respond(tiny_http::Response::from_data(bytes))
                .unwrap();
        }
    });
    base
}

#[test]
#[ignore = "needs the corpus"]
fn every_catalogue_piece_arrives_with_its_listed_level() {
    let (home, base) = (tempfile::tempdir().unwrap(), mirror());
    let settings = Settings {
        mirrors: Mirrors {
            github: base.clone(),
            mutopia: base,
            timeout_seconds: 60,
        },
        ..Settings::default()
    };
    let library = Library::open(&Paths::under(home.path()), &settings).unwrap();
    let before = library.shelf().unwrap();
    let listed: Vec<_> = before
        .search(&Query::default())
        .into_iter()
        .filter(|piece| piece.origin == Origin::Catalogue)
        .collect();
    assert!(listed.len() > 1900);
    library
        .download_all(
            &listed
                .iter()
                .map(|piece| piece.id.clone())
                .collect::<Vec<_>>(),
            &|_, _| true,
        )
        .into_iter()
        .for_each(|result| drop(result.unwrap()));
    let after = library.shelf().unwrap();
    for piece in &listed {
        let fetched = after.get(&piece.id).unwrap();
        assert!(
            fetched.playable() && (fetched.level() - piece.level()).abs() < 0.02,
            "{}: run `etude catalogue`",
            piece.id
        );
    }
    let printable = listed
        .iter()
        .find(|piece| etude::library::listing(&piece.id).unwrap().has_pdf())
        .unwrap();
    assert_eq!(
        std::fs::read(library.download_pdf(&printable.id).unwrap()).unwrap(),
        PDF
    );
}
