//! From a whole message to its RPC, and from the RPC's outcome to a reply.
//!
//! This is the one place where an error becomes a `TStatus`.

use std::panic::AssertUnwindSafe;

use futures::FutureExt;
use thrift::protocol::{
    TBinaryInputProtocol, TBinaryOutputProtocol, TFieldIdentifier, TInputProtocol, TMessageIdentifier, TMessageType,
    TOutputProtocol, TSerializable, TType,
};
use thrift::{ApplicationError, ApplicationErrorKind, TConfiguration};

use super::caller::Caller;
use super::rpc;
use super::wire::*;
use crate::error::{Error, ErrorKind, Result};

type Input<'a> = TBinaryInputProtocol<&'a [u8]>;

/// Appends the reply to `request`, which is exactly one message.
pub(super) async fn answer(caller: &mut Caller, request: &[u8], reply: &mut Vec<u8>) {
    let mut input = input(request);
    let header = match input.read_message_begin() {
        Ok(header) => header,
        Err(cause) => return refuse(request, &undecodable(&cause), reply),
    };
    let start = reply.len();
    encode(reply, |output| {
        output.write_message_begin(&TMessageIdentifier { message_type: TMessageType::Reply, ..header.clone() })?;
        output.write_field_begin(&TFieldIdentifier { name: None, field_type: TType::Struct, id: Some(0) })
    });
    let exception = match AssertUnwindSafe(call(caller, &header.name, input, reply)).catch_unwind().await {
        Ok(Ok(())) => return encode(reply, |output| output.write_field_stop()),
        Ok(Err(thrift::Error::Application(exception))) => exception,
        Ok(Err(cause)) => ApplicationError::new(ApplicationErrorKind::ProtocolError, undecodable(&cause).to_string()),
        Err(panic) => {
            ApplicationError::new(ApplicationErrorKind::InternalError, Error::from_panic(&*panic).to_string())
        }
    };
    reply.truncate(start);
    write_exception(header, &exception, reply);
}

/// Appends an exception in reply to a request that could not be read, of which `start` has arrived.
pub(super) fn refuse(start: &[u8], error: &Error, reply: &mut Vec<u8>) {
    let header = input(start).read_message_begin().unwrap_or(TMessageIdentifier::new("", TMessageType::Call, 0));
    write_exception(header, &ApplicationError::new(ApplicationErrorKind::ProtocolError, error.to_string()), reply);
}

/// The generated decoder trusts a field's id over its type, so its lengths need bounds of their own.
fn input(message: &[u8]) -> Input<'_> {
    let most = Some(message.len());
    let limits = TConfiguration::builder().max_frame_size(None).max_message_size(None);
    let limits = limits.max_string_size(most).max_container_size(most).build().expect("the limits agree");
    TBinaryInputProtocol::with_config(message, false, limits)
}

fn undecodable(cause: &thrift::Error) -> Error {
    let detail = match cause {
        thrift::Error::Protocol(cause) => &cause.message,
        _ => "a field has the wrong type",
    };
    ErrorKind::BadRequest.error(format!("The request cannot be decoded: {detail}."))
}

pub(super) fn encode(reply: &mut Vec<u8>, write: impl FnOnce(&mut dyn TOutputProtocol) -> thrift::Result<()>) {
    write(&mut TBinaryOutputProtocol::new(reply, true)).expect("a Vec takes every write");
}

fn write_exception(header: TMessageIdentifier, exception: &ApplicationError, reply: &mut Vec<u8>) {
    encode(reply, |output| {
        output.write_message_begin(&TMessageIdentifier { message_type: TMessageType::Exception, ..header })?;
        thrift::Error::write_application_error_to_out_protocol(exception, output)
    });
}

/// Every method takes one struct, as field 1.
fn argument<T: TSerializable>(input: &mut Input<'_>) -> thrift::Result<T> {
    loop {
        match input.read_field_begin()? {
            TFieldIdentifier { field_type: TType::Struct, id: Some(1), .. } => return T::read_from_in_protocol(input),
            TFieldIdentifier { field_type: TType::Stop, .. } => return Err("it has no argument".into()),
            other => input.skip(other.field_type)?,
        }
    }
}

async fn call(caller: &mut Caller, method: &str, mut input: Input<'_>, reply: &mut Vec<u8>) -> thrift::Result<()> {
    /// `failed` builds the response around an error's status. Java checks its required fields even then.
    macro_rules! respond {
        ($handler:ident, $failed:expr) => {{
            let response =
                caller.$handler(argument(&mut input)?).await.unwrap_or_else(|error| $failed(failure(&error)));
            encode(reply, |output| response.write_to_out_protocol(output));
        }};
    }
    /// A method that answers with a status and an operation's handle.
    macro_rules! start {
        ($handler:ident, $response:ident) => {{
            let (status, operation_handle) = status_and(caller.$handler(argument(&mut input)?).await);
            encode(reply, |output| $response { status, operation_handle }.write_to_out_protocol(output));
        }};
    }
    /// A method that answers with a status alone.
    macro_rules! acknowledge {
        ($outcome:expr, $response:ident) => {{
            let (status, _) = status_and($outcome);
            encode(reply, |output| $response { status }.write_to_out_protocol(output));
        }};
    }
    let no_tokens =
        || ErrorKind::Unsupported.error("Delegation tokens need Kerberos, which Tailgate does not support.");
    let no_transfer =
        || failure(&ErrorKind::Unsupported.error(format!("{method} is not supported. Use SQL to move rows.")));
    let no_handle = || {
        TOperationHandle::new(THandleIdentifier::new(vec![0; 16], vec![0; 16]), TOperationType::UNKNOWN, false, None)
    };

    match method {
        "GetOperationStatus" => respond!(operation_status, rpc::status_of_unknown_operation),
        "FetchResults" => {
            let start = reply.len();
            if let Err(error) = caller.fetch(argument(&mut input)?, reply).await {
                reply.truncate(start);
                encode(reply, |output| {
                    TFetchResultsResp::new(failure(&error), false, None).write_to_out_protocol(output)
                });
            }
        }
        "ExecuteStatement" => start!(execute, TExecuteStatementResp),
        "GetResultSetMetadata" => respond!(result_metadata, |status| TGetResultSetMetadataResp::new(status, None)),
        "CloseOperation" => acknowledge!(caller.close_operation(&argument(&mut input)?), TCloseOperationResp),
        "CancelOperation" => acknowledge!(caller.cancel(&argument(&mut input)?), TCancelOperationResp),
        "OpenSession" => {
            let request = argument(&mut input)?;
            let version = rpc::agreed_version(&request);
            let failed = |error| TOpenSessionResp::new(failure(&error), version, None, Some(Default::default()));
            let response = caller.open_session(request).await.unwrap_or_else(failed);
            encode(reply, |output| response.write_to_out_protocol(output));
        }
        "CloseSession" => acknowledge!(caller.close_session(&argument(&mut input)?), TCloseSessionResp),
        "SetClientInfo" => acknowledge!(caller.set_client_info(&argument(&mut input)?), TSetClientInfoResp),
        "GetInfo" => respond!(info, |status| TGetInfoResp::new(status, TGetInfoValue::LenValue(0))),
        "GetQueryId" => {
            let response = caller.query_id(&argument(&mut input)?);
            encode(reply, |output| response.write_to_out_protocol(output));
        }
        "GetCatalogs" => start!(catalogs, TGetCatalogsResp),
        "GetSchemas" => start!(schemas, TGetSchemasResp),
        "GetTableTypes" => start!(table_types, TGetTableTypesResp),
        "GetTables" => start!(tables, TGetTablesResp),
        "GetColumns" => start!(columns, TGetColumnsResp),
        "GetFunctions" => start!(functions, TGetFunctionsResp),
        "GetTypeInfo" => start!(type_info, TGetTypeInfoResp),
        "GetPrimaryKeys" => start!(primary_keys, TGetPrimaryKeysResp),
        "GetCrossReference" => start!(cross_reference, TGetCrossReferenceResp),
        "RenewDelegationToken" => acknowledge!(Err::<(), _>(no_tokens()), TRenewDelegationTokenResp),
        "CancelDelegationToken" => acknowledge!(Err::<(), _>(no_tokens()), TCancelDelegationTokenResp),
        "GetDelegationToken" => {
            encode(reply, |output| {
                TGetDelegationTokenResp::new(failure(&no_tokens()), None).write_to_out_protocol(output)
            });
        }
        "UploadData" => {
            encode(reply, |output| TUploadDataResp::new(no_transfer(), no_handle()).write_to_out_protocol(output))
        }
        "DownloadData" => {
            encode(reply, |output| TDownloadDataResp::new(no_transfer(), no_handle()).write_to_out_protocol(output));
        }
        // PyHive and impyla try older methods first, and fall back on this kind of exception only.
        _ => {
            let message = format!("Invalid method name: '{method}'");
            return Err(ApplicationError::new(ApplicationErrorKind::UnknownMethod, message).into());
        }
    }
    Ok(())
}

fn status_and<T>(outcome: Result<T>) -> (TStatus, Option<T>) {
    match outcome {
        Ok(value) => (rpc::success(), Some(value)),
        Err(error) => (failure(&error), None),
    }
}

/// `infoMessages` stays unset: JDBC parses it as a Java stack trace, and throws on anything else.
fn failure(error: &Error) -> TStatus {
    let sql_state = error.kind().sql_state().to_owned();
    TStatus::new(TStatusCode::ERROR_STATUS, None, sql_state, rpc::hive_code(error), error.to_string())
}
