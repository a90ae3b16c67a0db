use std::io::{BufRead, BufReader};
use std::process::Stdio;

use serde_json::json;

use crate::client::{Client, assert_error};
use crate::server::{Server, tailgate};

#[test]
fn a_mistake_at_the_start_is_one_line() {
    let server = Server::start();
    server.write("bad.toml", "tailgate.log.levle = 'warn'");
    let port = server.port.to_string();
    let cases: [(&[&str], _); 8] = [
        (&["--port", &port], "Address already in use"),
        (&["--port", "0", "--home", "home"], "another Tailgate is using it"),
        (&["--set", "tailgate.result.bufer.size=1m"], "The nearest is tailgate.result.buffer.size."),
        (&["--set", "tailgate.result.buffer.size=much"], "takes a size above 0"),
        (&["--set", "nothing"], "KEY=VALUE"),
        (&["--config", "bad.toml"], "bad.toml: Unknown setting \"tailgate.log.levle\""),
        (&["--config", "missing.toml"], "cannot read missing.toml"),
        (&["--port", "0", "--home", "other", "--data", "missing"], "missing"),
    ];
    for (arguments, expected) in cases {
        let output = tailgate()
            .current_dir(&server.root)
            .env("HOME", server.root.path())
            .arg("serve")
            .args(arguments)
            .output()
            .unwrap();
        let message = String::from_utf8(output.stderr).unwrap();
        assert!(message.contains(expected) && message.lines().count() == 1, "{arguments:?}: {message}");
        assert_eq!((output.status.code(), output.stdout), (Some(1), Vec::new()));
    }
}

#[test]
fn state_goes_to_the_users_home_and_flags_override_the_file_which_sql_cannot_read() {
    let root = tempfile::tempdir().unwrap();
    let settings = "hive.server2.thrift.port = 1\nspark.sql.session.timeZone = '+01:00'\ntailgate.log.level = 'off'";
    std::fs::write(root.path().join("settings.toml"), settings).unwrap();
    let mut command = tailgate();
    command.current_dir(&root).env("HOME", root.path()).args(["serve", "--port", "0", "--config", "settings.toml"]);
    let mut process =
        command.args(["--data", ".", "--set", "tailgate.log.level=warn"]).stdout(Stdio::piped()).spawn().unwrap();
    let line = BufReader::new(process.stdout.take().unwrap()).lines().next().unwrap().unwrap();

    let mut client = Client::open(line.rsplit_once(':').unwrap().1.parse().unwrap(), &[]);
    let answers = ["SET spark.sql.session.timeZone", "SET tailgate.log.level"].map(|sql| client.try_query(sql));
    let reads = ["settings.toml", ".tailgate"].map(|name| {
        client.try_query(&format!("CREATE TABLE t USING csv LOCATION '{}'", root.path().join(name).display()))
    });
    process.kill().unwrap();
    process.wait().unwrap();

    assert_eq!(answers.map(|rows| rows.unwrap()[0][1].clone()), [json!("+01:00"), json!("warn")]);
    reads.into_iter().for_each(|read| assert_error(read, "42501"));
    assert!(root.path().join(".tailgate/operation_logs").is_dir());
}
