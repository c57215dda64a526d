//! The reqwest client against servers on loopback.

use std::io::{BufRead, BufReader, Write};
use std::net::TcpListener;
use std::thread;
use std::time::Duration;

use maskagent_core::{ErrorKind, Model, ModelOptions, Result};

/// Answers one request with these pieces, and then stays silent for a while.
fn serve(pieces: Vec<Vec<u8>>) -> String {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let url = format!("http://{}", listener.local_addr().unwrap());
    thread::spawn(move || {
        let mut stream = listener.accept().unwrap().0;
        BufReader::new(&stream).lines().map_while(|line| line.ok()).find(String::is_empty);
        for piece in pieces {
            stream.write_all(&piece).unwrap();
            thread::sleep(Duration::from_millis(20));
        }
        thread::sleep(Duration::from_secs(5));
    });
    url
}

async fn models(url: String, timeout: f64) -> Result<Vec<String>> {
    let mut options = ModelOptions::default();
    (options.base_url, options.timeout, options.retries) = (Some(url), timeout, 0);
    Model::connect(options)?.models().await
}

#[tokio::test]
async fn a_character_may_be_split_between_chunks() {
    let body = r#"{"models":[{"name":"模型"}]}"#;
    let head = format!("HTTP/1.1 200 OK\r\ncontent-length: {}\r\n\r\n", body.len());
    let (start, rest) = body.as_bytes().split_at(body.find('模').unwrap() + 1);
    assert_eq!(
        models(serve(vec![head.into(), start.into(), rest.into()]), 4.0).await.unwrap(),
        ["模型"]
    );
}

#[tokio::test]
async fn a_redirect_is_not_followed() {
    let other = TcpListener::bind("127.0.0.1:0").unwrap();
    let head = format!(
        "HTTP/1.1 307 Go\r\nlocation: http://{}\r\ncontent-length: 0\r\n\r\n",
        other.local_addr().unwrap()
    );
    assert_eq!(models(serve(vec![head.into()]), 4.0).await.unwrap_err().kind(), ErrorKind::Model);
    other.set_nonblocking(true).unwrap();
    assert!(other.accept().is_err());
}

#[tokio::test]
async fn silence_and_a_closed_port_are_told_apart() {
    let head = b"HTTP/1.1 200 OK\r\ncontent-length: 9\r\n\r\n".to_vec();
    for pieces in [vec![], vec![head]] {
        assert_eq!(models(serve(pieces), 0.3).await.unwrap_err().kind(), ErrorKind::Timeout);
    }
    let closed =
        format!("http://{}", TcpListener::bind("127.0.0.1:0").unwrap().local_addr().unwrap());
    assert_eq!(models(closed, 4.0).await.unwrap_err().kind(), ErrorKind::ModelUnreachable);
}
