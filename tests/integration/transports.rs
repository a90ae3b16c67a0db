use std::io::{Read, Write};
use std::net::TcpStream;

use serde_json::json;
use tailgate::hs2::wire::*;
use thrift::protocol::*;
use thrift::{ApplicationError, ApplicationErrorKind};

use crate::client::{Client, V10, assert_error, checked, map, rpc};
use crate::server::Server;

pub fn connect(server: &Server) -> TcpStream {
    TcpStream::connect(("127.0.0.1", server.port)).unwrap()
}

pub fn message(method: &str, strict: bool, argument: &impl TSerializable) -> Vec<u8> {
    let mut bytes = Vec::new();
    let mut output = TBinaryOutputProtocol::new(&mut bytes, strict);
    output.write_message_begin(&TMessageIdentifier::new(method, TMessageType::Call, 42)).unwrap();
    output.write_field_begin(&TFieldIdentifier::new("from the future", TType::I64, 9)).unwrap();
    output.write_i64(1).unwrap();
    output.write_field_begin(&TFieldIdentifier::new("req", TType::Struct, 1)).unwrap();
    argument.write_to_out_protocol(&mut output).unwrap();
    output.write_field_stop().unwrap();
    bytes
}

pub fn open_session(strict: bool) -> Vec<u8> {
    message("OpenSession", strict, &TOpenSessionReq::new(V10, "from the request".to_owned(), None, None))
}

pub fn reply<T: TSerializable>(from: impl Read) -> Result<T, ApplicationError> {
    let mut input = TBinaryInputProtocol::new(from, true);
    let header = input.read_message_begin().unwrap();
    if header.message_type == TMessageType::Exception {
        return Err(thrift::Error::read_application_error_from_in_protocol(&mut input).unwrap());
    }
    assert_eq!((header.sequence_number, input.read_field_begin().unwrap().id), (42, Some(0)));
    let response = T::read_from_in_protocol(&mut input).unwrap();
    assert_eq!(input.read_field_begin().unwrap().field_type, TType::Stop);
    Ok(response)
}

pub fn sized(bytes: &[u8]) -> Vec<u8> {
    [&(bytes.len() as u32).to_be_bytes(), bytes].concat()
}

pub fn read_sized(stream: &mut TcpStream) -> Vec<u8> {
    let mut length = [0; 4];
    stream.read_exact(&mut length).unwrap();
    let mut bytes = vec![0; u32::from_be_bytes(length) as usize];
    stream.read_exact(&mut bytes).unwrap();
    bytes
}

/// Returns the server's status and text.
pub fn sasl(stream: &mut TcpStream, mechanism: &str, last_status: u8, credentials: &str) -> (u8, String) {
    let messages = [&[1][..], &sized(mechanism.as_bytes()), &[last_status], &sized(credentials.as_bytes())];
    stream.write_all(&messages.concat()).unwrap();
    let mut status = [0];
    stream.read_exact(&mut status).unwrap();
    (status[0], String::from_utf8(read_sized(stream)).unwrap())
}

/// Returns the status code and the body. A header in `changes` replaces the usual one of its name.
pub fn http(server: &Server, target: &str, changes: &[(&str, &str)], body: &[u8]) -> (u16, Vec<u8>) {
    let length = body.len().to_string();
    let usual = [
        ("Host", "localhost:1"),
        ("Content-Type", "application/x-thrift"),
        ("Connection", "close"),
        ("Content-Length", &length),
    ];
    let headers: String =
        map(&[&usual, changes].concat()).iter().map(|(name, value)| format!("{name}: {value}\r\n")).collect();
    let mut stream = connect(server);
    stream.write_all(&[format!("{target} HTTP/1.1\r\n{headers}\r\n").as_bytes(), body].concat()).unwrap();
    let mut response = Vec::new();
    stream.read_to_end(&mut response).unwrap();
    let body_at = response.windows(4).position(|window| window == b"\r\n\r\n").unwrap() + 4;
    (str::from_utf8(&response[9..12]).unwrap().parse().unwrap(), response.split_off(body_at))
}

fn user_of(server: &Server, opened: TOpenSessionResp) -> serde_json::Value {
    Client { rpc: rpc(server.port), session: opened.session_handle.unwrap() }.query("SELECT current_user()")[0][0]
        .clone()
}

#[test]
fn sasl_takes_both_endings_and_messages_that_span_frames() {
    let server = Server::start();
    for (last_status, credentials) in [(2, "\0ben\0x"), (5, "ben\0ben\0")] {
        let mut stream = connect(&server);
        assert_eq!(sasl(&mut stream, "PLAIN", last_status, credentials), (5, String::new()));
        let frames: Vec<_> =
            open_session(true).chunks(7).flat_map(|piece| [sized(piece), sized(&[])].concat()).collect();
        frames.chunks(3).for_each(|piece| stream.write_all(piece).unwrap());
        assert_eq!(user_of(&server, reply(&read_sized(&mut stream)[..]).unwrap()), "ben");
    }
}

#[test]
fn kerberos_and_tokens_are_refused_by_name() {
    let server = Server::start();
    for mechanism in ["GSSAPI", "DIGEST-MD5"] {
        let (status, text) = sasl(&mut connect(&server), mechanism, 2, "ticket");
        assert!(status == 3 && text.contains(mechanism) && text.contains("no Kerberos"), "{text}");
    }
    let (status, text) = http(&server, "POST /", &[("Authorization", "Negotiate AAAA")], &open_session(true));
    assert!(status == 401 && String::from_utf8(text).unwrap().contains("no Kerberos"));

    let Client { mut rpc, session } = server.connect();
    let (session, text) = (|| session.clone(), String::new);
    for status in [
        rpc.get_delegation_token(TGetDelegationTokenReq::new(session(), text(), text())).unwrap().status,
        rpc.renew_delegation_token(TRenewDelegationTokenReq::new(session(), text())).unwrap().status,
        rpc.cancel_delegation_token(TCancelDelegationTokenReq::new(session(), text())).unwrap().status,
        rpc.upload_data(TUploadDataReq::new(session(), None, None, Vec::new())).unwrap().status,
        rpc.download_data(TDownloadDataReq::new(session(), None, None, None, None)).unwrap().status,
    ] {
        assert_error(checked(status), "0A000");
    }
}

#[test]
fn a_plain_socket_takes_both_headers_and_outlives_an_unknown_method() {
    let server = Server::start();
    for strict in [true, false] {
        let mut stream = connect(&server);
        let unknown = message("GetLog", strict, &TOpenSessionReq::new(V10, None, None, None));
        stream.write_all(&[unknown, open_session(strict)].concat()).unwrap();
        assert_eq!(reply::<TOpenSessionResp>(&stream).unwrap_err().kind, ApplicationErrorKind::UnknownMethod);
        assert_eq!(user_of(&server, reply(&stream).unwrap()), "from the request");
    }
}

#[test]
fn http_sessions_outlive_their_connections() {
    let server = Server::with(&["tailgate.http.allowed.hosts=gateway.example"]);
    let cases: [(_, &[_], _); 4] = [
        ("POST /cliservice", &[("Authorization", "Basic YmVuOng=")], "ben"),
        ("POST /cliservice/", &[("Host", "[::1]:1"), ("Cookie", "a=b; Path=/; HttpOnly")], "from the request"),
        ("POST /", &[("Host", "Gateway.example")], "from the request"),
        ("POST /?doAs=cy%20d", &[("Authorization", "Basic YmVuOng=")], "cy d"),
    ];
    for (target, headers, user) in cases {
        let (status, body) = http(&server, target, headers, &open_session(true));
        assert_eq!((status, user_of(&server, reply(&body[..]).unwrap())), (200, json!(user)));
    }
}

#[test]
fn a_web_page_cannot_use_http_mode() {
    let server = Server::start();
    let cases: [(_, &[_], _); 6] = [
        ("POST /", &[("Origin", "http://localhost:1")], 403),
        ("POST /", &[("Host", "rebound.example:1")], 403),
        ("POST /", &[("Content-Type", "text/plain")], 415),
        ("OPTIONS /", &[], 405),
        ("GET /", &[], 405),
        ("POST /elsewhere", &[], 404),
    ];
    for (target, headers, expected) in cases {
        let (status, body) = http(&server, target, headers, &open_session(true));
        assert!(status == expected && body.ends_with(b".\n"), "{target} {headers:?}: {status}");
    }
}

#[test]
fn the_version_is_the_lower_of_the_two_even_in_a_refusal() {
    let server = Server::start();
    for version in TProtocolVersion::ENUM_VALUES {
        assert_eq!(Client::try_open(server.port, *version, &[]).unwrap().query("SELECT 1, NULL"), json!([[1, null]]));
        assert_error(
            Client::try_open(server.port, *version, &[("use:database", "none")]).map(drop),
            "SCHEMA_NOT_FOUND",
        );
    }
    let opened = rpc(server.port).open_session(TOpenSessionReq::new(TProtocolVersion(99), None, None, None)).unwrap();
    assert_eq!(opened.server_protocol_version, TProtocolVersion::HIVE_CLI_SERVICE_PROTOCOL_V11);
}

#[test]
fn get_info_has_a_value_even_when_it_fails() {
    let server = Server::start();
    let Client { mut rpc, session } = server.connect_with(&[("hive.server2.proxy.user", "cy")]);
    let mut info = |kind| rpc.get_info(TGetInfoReq::new(session.clone(), TGetInfoType(kind))).unwrap();
    let text = |text: &str| TGetInfoValue::StringValue(text.into());
    let expected =
        [text("Tailgate"), text("Tailgate"), text(env!("CARGO_PKG_VERSION")), text("cy"), TGetInfoValue::LenValue(128)];
    assert_eq!([13, 17, 18, 47, 35].map(|kind| info(kind).info_value), expected);
    assert!(
        matches!(info(10006).info_value, TGetInfoValue::StringValue(words) if words.split(',').any(|word| word == "RLIKE"))
    );
    assert_error(checked(info(9999).status), "0A000");
    checked(rpc.set_client_info(TSetClientInfoReq::new(session, map(&[("ApplicationName", "x")]))).unwrap().status)
        .unwrap();
}
