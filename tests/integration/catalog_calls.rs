use expect_test::expect_file;
use tailgate::hs2::wire::*;

use crate::client::{checked, type_name};
use crate::server::Server;

#[test]
fn each_call_answers_at_once_in_the_layout_that_clients_read() {
    let server = Server::start();
    server.write("data/broken.parquet", "not Parquet");
    server.write("data/aXb.json", r#"{"at": {"Lat": 1.5}, "tags": ["a"]}"#);
    let mut client = server.connect();
    client.query("CREATE DATABASE shop");
    let columns = "id DECIMAL(10,2) COMMENT 'key', name TIMESTAMP";
    client.query(&format!(
        "CREATE TABLE shop.a_b ({columns}) USING csv LOCATION '{}'",
        server.path("data/people.csv").display()
    ));
    client.query("CREATE TEMPORARY VIEW recent AS SELECT 1.1F AS f, DATE '2024-01-01' AS d");

    let (session, text) = (client.session.clone(), |text: &str| Some(text.to_owned()));
    let mut transcript = String::new();
    macro_rules! call {
        ($method:ident, $request:ident $(, $argument:expr)*) => {
            let response = client.rpc.$method($request::new(session.clone() $(, $argument)*)).unwrap();
            checked(response.status).unwrap();
            let operation = response.operation_handle.unwrap();
            assert!(operation.has_result_set);
            assert_eq!(client.state(&operation), TOperationState::FINISHED_STATE);
            let types: Vec<_> = client.columns(&operation).iter().map(type_name).collect();
            let (call, types) = (client.log(&operation).remove(1), types.join(" ").replace("_TYPE", "").to_lowercase());
            transcript += &format!(">{} (type {})\n{types}\n{}\n", &call[3..], operation.operation_type.0, client.table(&operation));
        };
    }
    call!(get_catalogs, TGetCatalogsReq);
    call!(get_schemas, TGetSchemasReq, text(""), text(""));
    call!(get_schemas, TGetSchemasReq, None, text("SH%"));
    call!(get_table_types, TGetTableTypesReq);
    call!(get_tables, TGetTablesReq, None, text(".*"), text(".*"), None);
    call!(get_tables, TGetTablesReq, text(""), text("%"), text("a_b"), vec!["TABLE".into(), "EXTERNAL_TABLE".into()]);
    call!(get_tables, TGetTablesReq, None, None, text(r"a\_b"), None);
    call!(get_tables, TGetTablesReq, None, None, None, vec!["VIEW".into()]);
    call!(get_columns, TGetColumnsReq, text(""), None, text("%"), text("%"));
    call!(get_columns, TGetColumnsReq, None, text("default"), text("PEOPLE"), text("n%"));
    call!(get_functions, TGetFunctionsReq, None, None, "range".into());
    call!(get_type_info, TGetTypeInfoReq);
    call!(get_primary_keys, TGetPrimaryKeysReq, None, text("default"), text("people"));
    call!(get_cross_reference, TGetCrossReferenceReq, None, None, text("people"), None, None, text("people"));
    expect_file!["catalog_calls.txt"].assert_eq(&transcript);
}
