//! Did this change make it better?
