use std::io::{Read, Write};

use serde_json::json;
use tailgate::hs2::wire::*;

use crate::client::{Client, V10, assert_error};
use crate::server::Server;
use crate::transports::{connect, http, message, open_session, read_sized, reply, sasl, sized};

fn exception(from: impl Read) -> Result<TOpenSessionResp, String> {
    reply(from).map_err(|exception| exception.message)
}

#[test]
fn an_oversized_message_is_answered_on_every_transport() {
    let server = Server::with(&["hive.server2.max.message.size=1m"]);
    let mut bystander = server.connect();
    let request = message("ExecuteStatement", true, &bystander.request(&" ".repeat(12 << 20)));
    let expected = "larger than 1.0 MiB (hive.server2.max.message.size)";

    let mut plain = connect(&server);
    plain.write_all(&request).unwrap();
    assert_error(exception(&plain), expected);
    assert_eq!(plain.read(&mut [0]).unwrap(), 0);

    let mut framed = connect(&server);
    sasl(&mut framed, "PLAIN", 2, "\0ana\0x");
    framed.write_all(&sized(&request)).unwrap();
    assert_error(exception(&read_sized(&mut framed)[..]), expected);

    assert_error(exception(&http(&server, "POST /", &[], &request).1[..]), expected);
    assert_eq!(bystander.query("SELECT 1"), json!([[1]]));
}

#[test]
fn a_request_that_cannot_be_decoded_costs_only_itself() {
    let server = Server::start();
    let not_utf8 = open_session(true).into_iter().map(|byte| if byte == b'q' { 0xff } else { byte }).collect();
    let wrong_struct = message("FetchResults", true, &TGetQueryIdResp::new("x".into()));
    let missing_field = message("OpenSession", true, &TStringValue::new(None));
    let mut stream = connect(&server);
    for request in [not_utf8, wrong_struct, missing_field] {
        stream.write_all(&request).unwrap();
        assert_error(exception(&stream), "The request cannot be decoded");
    }
    stream.write_all(&open_session(true)).unwrap();
    assert!(exception(&stream).unwrap().session_handle.is_some());
}

#[test]
fn bytes_that_are_not_thrift_get_a_reason() {
    let server = Server::start();
    let framed_without_sasl = sized(&message(&"m".repeat(300), true, &TStringValue::new(None)));
    for request in [b"\x82\x21compact".to_vec(), b"hello\n".to_vec(), framed_without_sasl] {
        let mut stream = connect(&server);
        stream.write_all(&request).unwrap();
        assert_error(exception(&stream), "not in Thrift's binary protocol");
    }
    assert_error(exception(&http(&server, "POST /", &[], &open_session(true)[..30]).1[..]), "cut short");
    assert_eq!(sasl(&mut connect(&server), "PLAIN", 2, "no separators").0, 3);
}

#[test]
fn no_change_to_one_byte_of_a_request_harms_the_server() {
    let server = Server::start();
    let mut bystander = server.connect();
    let request = message("ExecuteStatement", true, &bystander.request("SELECT 1"));
    for (at, byte) in (0..request.len()).flat_map(|at| [0, 0x0c, 0x0f, 0x7f, 0xff].map(|byte| (at, byte))) {
        let mut changed = request.clone();
        changed[at] = byte;
        let mut stream = connect(&server);
        stream.write_all(&changed).unwrap();
        stream.shutdown(std::net::Shutdown::Write).unwrap();
        stream.read_to_end(&mut Vec::new()).ok();
    }
    assert_eq!(bystander.query("SELECT 2"), json!([[2]]));
    assert!(!server.own_log().contains("panicked"));
}

#[test]
fn a_user_cannot_be_named_with_an_escape_code() {
    let server = Server::start();
    assert_error(Client::try_open(server.port, V10, &[("hive.server2.proxy.user", "a\x1b[2Jb")]).map(drop), "28000");
}

#[test]
fn a_statement_too_deep_or_too_hungry_fails_alone() {
    let server = Server::with(&["tailgate.statement.memory.limit=4m"]);
    let mut client = server.connect();
    assert_error(client.try_query(&format!("SELECT {}1{}", "(".repeat(100_000), ")".repeat(100_000))), "54000");
    assert_error(client.try_query(&format!("SELECT 1{}", " + 1".repeat(200_000))), "54000");
    assert_error(
        client.try_query("SELECT size(collect_list(id)) FROM range(3000000)"),
        "tailgate.statement.memory.limit",
    );
    assert_eq!(client.query("SELECT count(*) FROM people"), json!([[2]]));
}
