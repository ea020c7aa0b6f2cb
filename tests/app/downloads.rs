//! Downloads that go wrong, against a server of the test's own. The corpus tests have those that go right.

use std::io::{BufRead, BufReader, Write};
use std::net::TcpListener;
use std::sync::mpsc::{self, Receiver};

use etude::records::Origin;

use crate::support::{Headless, Home, ODE, score};

/// Answers every request with `reply`, or never if it is empty. Returns the requests.
fn serve(home: &Home, reply: Vec<u8>) -> Receiver<String> {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    home.use_mirror(&format!("http://{}", listener.local_addr().unwrap()));
    let (sender, requests) = mpsc::channel();
    std::thread::spawn(move || {
        let mut kept_waiting = Vec::new();
        for mut stream in listener.incoming().flatten() {
            let head: Vec<_> = BufReader::new(&stream)
                .lines()
                .map_while(Result::ok)
                .take_while(|line| !line.is_empty())
                .collect();
            sender.send(head.join("\n")).unwrap();
            if reply.is_empty() {
                kept_waiting.push(stream)
            } else {
                drop(stream.write_all(&reply))
            }
        }
    });
    requests
}

fn reply(length: usize, body: &[u8]) -> Vec<u8> {
    [
        format!("HTTP/1.1 200 OK\r\nContent-Length: {length}\r\n\r\n").as_bytes(),
        body,
    ]
    .concat()
}

/// A piece that is checked by its checksum, and one that is checked by its notes.
fn catalogue_pieces(home: &Home) -> [String; 2] {
    let shelf = home.library().shelf().unwrap();
    [false, true].map(|has_pdf| {
        shelf
            .listed()
            .find(|piece| {
                etude::library::listing(&piece.id)
                    .is_some_and(|listing| listing.has_pdf() == has_pdf)
            })
            .unwrap()
            .id
            .clone()
    })
}

#[test]
fn each_failure_gets_plain_words_and_adds_nothing() {
    let other_piece = etude::formats::write_midi(&score(ODE));
    for (reply, words) in [
        (
            Some(b"HTTP/1.1 404 Not Found\r\nContent-Length: 0\r\n\r\n".to_vec()),
            "no longer at",
        ),
        (Some(reply(5000, b"MThd")), "cut short"),
        (Some(reply(1 << 40, b"")), "far too large"),
        (
            Some(reply(other_piece.len(), &other_piece)),
            "the catalogue lists",
        ),
        (Some(reply(13, b"<html></html>")), "what arrived is no"),
        (Some(Vec::new()), "took too long"),
        (None, "are you online?"),
    ] {
        let home = Home::new();
        let _requests = reply.map(|reply| serve(&home, reply));
        for id in catalogue_pieces(&home) {
            let ran = home.run(&["library", "get", &id]);
            assert!(
                ran.code == Some(1) && ran.err.contains(words),
                "{words}: {}",
                ran.err
            );
            assert_eq!(home.library().piece(&id).unwrap().origin, Origin::Catalogue);
        }
    }
}

#[test]
fn nothing_is_requested_until_the_learner_asks() {
    let home = Home::new();
    let requests = serve(&home, reply(0, b""));
    let [id, _] = catalogue_pieces(&home);
    let mut app = Headless::new(home.library());
    app.find(&id)
        .keys("i⎋p")
        .shows("Licence")
        .keys("⎋\n")
        .shows("Fetch it from the internet")
        .keys("⎋");
    assert!(home.run(&["grade", &id]).err.contains("not downloaded yet"));
    assert!(requests.try_recv().is_err());
    app.keys("d").shows("could not fetch");
    assert!(requests.try_recv().unwrap().starts_with("GET /"));
}
