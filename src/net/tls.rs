//! TLS from PEM files, for the server's ports and for connections to other servers.

use std::path::Path;
use std::sync::Arc;

use rustls::client::danger::{HandshakeSignatureValid, ServerCertVerified, ServerCertVerifier};
use rustls::client::{WebPkiServerVerifier, verify_server_name};
use rustls::crypto::aws_lc_rs::default_provider;
use rustls::pki_types::pem::PemObject;
use rustls::pki_types::{CertificateDer, PrivateKeyDer, ServerName, UnixTime};
use rustls::server::ParsedCertificate;
use rustls::{CertificateError, ClientConfig, DigitallySignedStruct, RootCertStore, ServerConfig, SignatureScheme};
use tokio_rustls::TlsAcceptor;

use crate::error::{Error, Result, bail};
use crate::settings::SecuritySettings;

pub(super) fn acceptor(settings: &SecuritySettings) -> Result<Option<TlsAcceptor>> {
    let (chain_file, key_file) = match (&settings.tls_certificate_file, &settings.tls_key_file) {
        (None, None) => return Ok(None),
        (Some(chain), Some(key)) => (chain, key),
        _ => bail!(InvalidSetting, "TLS needs both a certificate (--tls-cert) and its key (--tls-key)."),
    };
    let chain = certificates(chain_file)?;
    let key = PrivateKeyDer::from_pem_file(key_file).map_err(|cause| {
        Error::io(format!("read an unencrypted PEM private key from {}", key_file.display()), cause)
    })?;
    let config = ServerConfig::builder_with_provider(default_provider().into())
        .with_safe_default_protocol_versions()
        .and_then(|builder| builder.with_no_client_auth().with_single_cert(chain, key))
        .map_err(|it| Error::io(format!("use the key {} for {}", key_file.display(), chain_file.display()), it))?;
    Ok(Some(Arc::new(config).into()))
}

/// Trusts the certificates in `ca_file`, or else the system's.
pub fn client_tls(ca_file: Option<&Path>) -> Result<Arc<ClientConfig>> {
    let trusted = ca_file.map_or_else(|| Ok(rustls_native_certs::load_native_certs().certs), certificates)?;
    let (mut roots, provider) = (RootCertStore::empty(), Arc::new(default_provider()));
    roots.add_parsable_certificates(trusted.iter().cloned());
    let usual = WebPkiServerVerifier::builder_with_provider(roots.into(), Arc::clone(&provider)).build();
    let verifier = Verifier { usual: usual.map_err(|cause| Error::io("find certificates to trust", cause))?, trusted };
    let builder = ClientConfig::builder_with_provider(provider).with_safe_default_protocol_versions();
    let builder = builder.map_err(|cause| Error::io("set up TLS", cause))?;
    Ok(builder.dangerous().with_custom_certificate_verifier(Arc::new(verifier)).with_no_client_auth().into())
}

fn certificates(file: &Path) -> Result<Vec<CertificateDer<'static>>> {
    let all = CertificateDer::pem_file_iter(file).and_then(Iterator::collect::<Result<Vec<_>, _>>);
    let all = all.map_err(|cause| Error::io(format!("read {}", file.display()), cause))?;
    if all.is_empty() {
        bail!(InvalidSetting, "{} holds no PEM certificate.", file.display());
    }
    Ok(all)
}

/// The usual checks, but a server may present a trusted certificate itself. `openssl req -x509` marks a self-signed
/// one as an authority's, which other clients accept from a server and `webpki` does not.
#[derive(Debug)]
struct Verifier {
    usual: Arc<WebPkiServerVerifier>,
    trusted: Vec<CertificateDer<'static>>,
}

impl ServerCertVerifier for Verifier {
    fn verify_server_cert(
        &self,
        certificate: &CertificateDer<'_>,
        chain: &[CertificateDer<'_>],
        name: &ServerName<'_>,
        ocsp: &[u8],
        now: UnixTime,
    ) -> Result<ServerCertVerified, rustls::Error> {
        match self.usual.verify_server_cert(certificate, chain, name, ocsp, now) {
            // The dates are checked before the mark, and have errors of their own.
            Err(rustls::Error::InvalidCertificate(CertificateError::Other(_))) => {
                if !self.trusted.contains(certificate) {
                    return Err(CertificateError::UnknownIssuer.into());
                }
                verify_server_name(&ParsedCertificate::try_from(certificate)?, name)
                    .map(|()| ServerCertVerified::assertion())
            }
            verdict => verdict,
        }
    }

    fn verify_tls12_signature(
        &self,
        message: &[u8],
        certificate: &CertificateDer<'_>,
        signature: &DigitallySignedStruct,
    ) -> Result<HandshakeSignatureValid, rustls::Error> {
        self.usual.verify_tls12_signature(message, certificate, signature)
    }

    fn verify_tls13_signature(
        &self,
        message: &[u8],
        certificate: &CertificateDer<'_>,
        signature: &DigitallySignedStruct,
    ) -> Result<HandshakeSignatureValid, rustls::Error> {
        self.usual.verify_tls13_signature(message, certificate, signature)
    }

    fn supported_verify_schemes(&self) -> Vec<SignatureScheme> {
        self.usual.supported_verify_schemes()
    }
}
