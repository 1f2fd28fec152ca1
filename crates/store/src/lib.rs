//! What has happened?
