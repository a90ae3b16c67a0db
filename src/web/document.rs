//! The OpenAPI document, which the routes' own declarations fill in.

use utoipa::openapi::{InfoBuilder, OpenApi, OpenApiBuilder, RefOr};

pub(super) fn start() -> OpenApi {
    let info = InfoBuilder::new().title("Tailgate").version(env!("CARGO_PKG_VERSION"));
    let info = info.description(Some("Times are milliseconds since 1970, unless a field says otherwise."));
    OpenApiBuilder::new().info(info).build()
}

/// The specification wants a description of every response, and most have nothing particular to say.
pub(super) fn finish(mut document: OpenApi) -> OpenApi {
    let paths = document.paths.paths.values_mut();
    let operations = paths.flat_map(|path| [&mut path.get, &mut path.put, &mut path.post, &mut path.delete]).flatten();
    for (status, response) in operations.flat_map(|operation| &mut operation.responses.responses) {
        if let RefOr::T(response) = response
            && response.description.is_empty()
        {
            response.description = if status == "200" { "Success" } else { "Failure" }.into();
        }
    }
    document
}
