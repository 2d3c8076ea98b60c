//! The parts of the OpenAPI document that cannot be derived from the handlers and their types.

use lifejar_engine::RuleError;
use lifejar_engine::format::{ReadError, Warning};
use lifejar_protocol::{Refusal, Request};
use serde_json::{Value, json};
use utoipa::OpenApi;

use crate::why::{WARNINGS, Why};

#[derive(OpenApi)]
#[openapi(
    info(title = "lifejar", description = "One Game of Life universe that many people watch and poke together. \
        Write integers without a fraction: `3`, not `3.0`."),
    paths(crate::http::handshake::upgrade),
    components(schemas(Refusal, Why)),
    security((), ("key" = []))
)]
pub struct ApiDoc;

/// These leave out a field that does not apply. Every other answer has all its fields, with null where need be.
const SPARSE_ANSWERS: [&str; 3] = ["Ack", "Refusal", "Description"];

/// These fields are left out wherever they do not apply.
const SPARSE_FIELDS: [&str; 4] = ["actual", "area", "colours", "find"];

/// Their `unknown` is how a client reads a word from a later release. The server never says it.
const OPEN_SETS: [&str; 3] = ["Action", "ErrorCode", "StopReason"];

/// The commands that take `at`.
const TIMED: [&str; 5] = ["toggle", "set", "stamp", "patch", "stop"];

pub fn complete(mut derived: utoipa::openapi::OpenApi) -> Value {
    derived.info.license = None;
    let mut document = json!(derived);
    document["components"]["securitySchemes"] = json!({"key": {"type": "http", "scheme": "bearer"}});
    document["paths"]["/api/openapi.json"] = json!({"get": {
        "tags": ["server"],
        "summary": "This document.",
        "operationId": "openapi",
        "responses": {"200": {"description": "OpenAPI 3.1.", "content": {"application/json": {}}}},
    }});
    members(&mut document["paths"]).flat_map(members).for_each(add_refusals);

    let schemas = &mut document["components"]["schemas"];
    spell_out_commands(schemas);
    spell_out_causes(schemas);
    schemas["Ack"]["properties"]["type"] = json!({"type": "string", "enum": ["ack"]});
    schemas["Ack"]["required"] = json!(["type", "seq", "generation"]);
    for (name, schema) in schemas.as_object_mut().into_iter().flatten() {
        if OPEN_SETS.contains(&name.as_str()) {
            schema["enum"].as_array_mut().into_iter().for_each(|words| words.retain(|word| word != "unknown"));
            let description = schema["description"].as_str().unwrap_or_default();
            schema["description"] = format!("{description} Later releases may add to these.").into();
        } else if !SPARSE_ANSWERS.contains(&name.as_str()) {
            require_all(schema);
        }
    }
    mark_unsigned(&mut document);
    document
}

/// Utoipa calls them signed, which halves their range.
fn mark_unsigned(value: &mut Value) {
    for (signed, most) in [("int32", u32::MAX.into()), ("int64", u64::MAX)] {
        if value["format"] == signed && value["minimum"].is_number() {
            value["format"] = format!("u{signed}").into();
            value["maximum"] = value.get("maximum").cloned().unwrap_or(most.into());
        }
    }
    members(value).for_each(mark_unsigned);
}

fn add_refusals(operation: &mut Value) {
    let content = json!({"application/json": {"schema": {"$ref": "#/components/schemas/Refusal"}}});
    let wait = json!({"description": "In seconds.", "schema": {"type": "integer"}});
    let responses = &mut operation["responses"];
    responses["429"] =
        json!({"description": "Too much, too fast.", "headers": {"Retry-After": wait}, "content": content});
    responses["4XX"] = json!({"description": "Refused, and nothing was changed. `code` says why.", "content": content});
    responses["5XX"] = json!({"description": "`unavailable` (503) or `outcome_unknown` (504).", "content": content});
}

/// Commands are read by hand: each may have an `id`, and none may have a field that is not its own.
fn spell_out_commands(schemas: &mut Value) {
    let mut commands = schemas["Command"]["oneOf"].take();
    for command in members(&mut commands) {
        // Where the fields are a struct of their own, they come as a reference beside the tag.
        let name = command.pointer("/allOf/0/$ref").and_then(|path| path.as_str()?.rsplit('/').next());
        if let Some(fields) = name.and_then(|name| schemas.as_object_mut()?.remove(name)) {
            let tag = command["allOf"][1]["properties"]["type"].take();
            let required =
                fields["required"].as_array().into_iter().flatten().cloned().chain(["type".into()]).collect();
            *command = fields;
            command["properties"]["type"] = tag;
            command["required"] = required;
        }
        command["title"] = command["properties"]["type"]["enum"][0].clone();
        command["additionalProperties"] = false.into();
        command["properties"]["id"] = json!({"oneOf": [{"type": "null"}, {"$ref": "#/components/schemas/Id"}]});
        if TIMED.iter().any(|&name| command["title"] == name) {
            let description = "Apply it when the jar is at exactly this generation.";
            command["properties"]["at"] =
                json!({"type": ["integer", "null"], "format": "int64", "minimum": 0, "description": description});
        }
        if let Some(cell) = command.pointer_mut("/properties/cells/items") {
            cell["minItems"] = 2.into();
            cell["maxItems"] = 2.into();
        }
    }
    schemas["Command"]["oneOf"] = commands;
    schemas["Id"] = json!({
        "description": "Echoed in the answer: an integer, or a string of up to 256 bytes.",
        "type": ["integer", "string"],
        "minimum": i64::MIN,
        "maximum": u64::MAX,
        "maxLength": 256,
    });
    if let Some(cell) = schemas.pointer_mut("/PatternSource/oneOf/1/items/items") {
        *cell = json!({"enum": [0, 1, false, true]});
    }
}

/// The set of causes is open, so its words are given as examples. `Why` has the values of the server's own.
fn spell_out_causes(schemas: &mut Value) {
    let own = members(&mut schemas["Why"]["oneOf"]).map(|why| why["properties"]["type"]["enum"][0].clone());
    let others =
        [Request::CAUSES, RuleError::CAUSES, ReadError::CAUSES, Warning::CAUSES, &WARNINGS, &["before_origin"]];
    let words: Vec<Value> = own.chain(others.concat().into_iter().map(Value::from)).collect();
    schemas["Cause"] = json!({
        "description": "A word that never changes, beside the values that its sentence has in it. Later releases add more.",
        "type": "object",
        "properties": {"type": {"type": "string", "examples": words}},
    });
    let cause = json!({"$ref": "#/components/schemas/Cause"});
    schemas["Refusal"]["properties"]["cause"] = cause.clone();
    for answer in ["Ack", "Converted"] {
        schemas[answer]["properties"]["warning_causes"]["items"] = cause.clone();
    }
}

/// Passes over requests, which are known by their refusing other fields.
fn require_all(schema: &mut Value) {
    schema.get_mut("allOf").into_iter().flat_map(members).for_each(require_all);
    if let Some(fields) = schema["properties"].as_object().filter(|_| schema["additionalProperties"] != false) {
        schema["required"] = fields.keys().filter(|name| !SPARSE_FIELDS.contains(&name.as_str())).cloned().collect();
    }
}

/// The values of an object, or the items of an array.
fn members(value: &mut Value) -> std::vec::IntoIter<&mut Value> {
    let members: Vec<_> = match value {
        Value::Object(fields) => fields.values_mut().collect(),
        Value::Array(items) => items.iter_mut().collect(),
        _ => Vec::new(),
    };
    members.into_iter()
}
