//! The API's descriptions, all made from the routes and types that serve it.

use serde_json::{Map, Value, json};
use utoipa::OpenApi;

use crate::{Problem, api, problem};

const OBJECTS: &str = "objects.schema.json";
const PROBLEMS: [(&str, &str); 11] = [
    ("400", "The request is malformed"),
    ("401", "The token is missing, unknown, expired or revoked"),
    ("403", "The caller's role does not allow it, or they made what they would check"),
    ("404", "There is no such thing"),
    ("409", "Things as they stand do not allow it"),
    ("413", "The body or the file is over a limit"),
    ("415", "The body is not of the type asked for"),
    ("422", "A value or a file cannot be used"),
    ("429", "Too many uploads are waiting; try again after Retry-After"),
    ("500", "The server failed"),
    ("503", "The server is full, or a store is away; try again after Retry-After"),
];

#[derive(OpenApi)]
#[openapi(
    info(
        title = "Countersign",
        description = "Checks loan notices against their credit agreement before money moves."
    ),
    components(schemas(Problem, desk::jobs::Event))
)]
struct Root;

/// Each file of the repository's `schemas` folder, by name.
pub fn schemas() -> [(&'static str, Value); 3] {
    let openapi = openapi();
    [("asyncapi.json", asyncapi()), (OBJECTS, objects(&openapi)), ("openapi.json", openapi)]
}

pub(crate) fn openapi() -> Value {
    let repeatable = api::repeatable().into_openapi();
    let keyed: Vec<String> = repeatable.paths.paths.keys().cloned().collect();
    let mut document = json!(Root::openapi().merge_from(repeatable).merge_from(api::unrecorded().into_openapi()));
    let content = json!({ problem::MEDIA_TYPE: { "schema": { "$ref": "#/components/schemas/Problem" } } });
    for (status, description) in PROBLEMS {
        document["components"]["responses"][status] = json!({ "description": description, "content": content });
    }
    document["components"]["securitySchemes"] = json!({ "token": { "type": "http", "scheme": "bearer" } });
    document["components"]["parameters"]["IdempotencyKey"] = json!({
        "name": "Idempotency-Key",
        "in": "header",
        "description": "For a day, a repeat with this key gets the first successful answer and does nothing.",
        "schema": { "type": "string", "minLength": 1, "maxLength": 255 },
    });
    document["security"] = json!([{ "token": [] }]);
    for (path, operations) in members(&mut document["paths"]) {
        for (method, operation) in members(operations) {
            let only_with_body = |status: &str| matches!(status, "409" | "413" | "415" | "429");
            for (status, _) in PROBLEMS.iter().filter(|(status, _)| method != "get" || !only_with_body(status)) {
                operation["responses"][status] = json!({ "$ref": format!("#/components/responses/{status}") });
            }
            if method == "post" && keyed.contains(path) {
                let mut parameters = operation["parameters"].as_array().cloned().unwrap_or_default();
                parameters.push(json!({ "$ref": "#/components/parameters/IdempotencyKey" }));
                operation["parameters"] = parameters.into();
            }
        }
    }
    document
}

fn members(object: &mut Value) -> impl Iterator<Item = (&String, &mut Value)> {
    object.as_object_mut().into_iter().flat_map(Map::iter_mut)
}

/// OpenAPI 3.1's schemas are JSON Schema already, and need only another home.
fn objects(openapi: &Value) -> Value {
    let definitions = openapi["components"]["schemas"].to_string().replace("#/components/schemas/", "#/$defs/");
    json!({
        "$schema": "https://json-schema.org/draft/2020-12/schema",
        "title": "The objects that Countersign's commands print and its API exchanges",
        "$defs": serde_json::from_str::<Value>(&definitions).expect("it was JSON a moment ago"),
    })
}

fn asyncapi() -> Value {
    let payload = json!({ "$ref": format!("{OBJECTS}#/$defs/DeskEvent") });
    let header = |description: &str| json!({ "type": "string", "description": description });
    let send = |channel: &str| json!({ "action": "send", "channel": { "$ref": format!("#/channels/{channel}") } });
    json!({
        "asyncapi": "3.0.0",
        "info": { "title": "Countersign events", "version": desk::PROGRAM },
        "defaultContentType": "application/json",
        "channels": {
            "stream": {
                "address": "/api/v1/events",
                "description": "Server-sent events, for the holder of a bearer token.",
                "messages": { "event": { "payload": payload } },
            },
            "webhook": {
                "address": null,
                "description": "A POST to each address in the policy, in order and at least once.",
                "messages": { "event": { "payload": payload, "headers": {
                    "type": "object",
                    "required": ["webhook-id", "webhook-timestamp", "webhook-signature"],
                    "properties": {
                        "webhook-id": header("The same at each attempt"),
                        "webhook-timestamp": header("The attempt's time, in Unix seconds"),
                        "webhook-signature": header("As the Standard Webhooks specification sets out"),
                    },
                } } },
            },
        },
        "operations": { "streamEvent": send("stream"), "postEvent": send("webhook") },
    })
}
