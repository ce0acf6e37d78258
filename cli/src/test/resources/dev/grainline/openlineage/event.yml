# The events that Grainline sends, as a JSON Schema. This is not OpenLineage's own schema: it asks
# for the keys and formats that OpenLineage 2-0-2 and its facets do, and allows no other facet.
required: [eventType, eventTime, producer, schemaURL, run, job]
properties:
  eventType: {enum: [START, COMPLETE, FAIL, ABORT]}
  eventTime: {type: string, format: date-time}
  producer: {$ref: "#/$defs/uri"}
  schemaURL: {$ref: "#/$defs/uri"}
  run: {$ref: "#/$defs/run"}
  job: {$ref: "#/$defs/named"}
  inputs: {type: array, items: {$ref: "#/$defs/dataset", not: {required: [outputFacets]}}}
  outputs: {type: array, items: {$ref: "#/$defs/dataset", not: {required: [inputFacets]}}}
additionalProperties: false

$defs:
  uri: {type: string, format: uri}
  named: {type: object, required: [namespace, name]}
  facet:
    type: object
    required: [_producer, _schemaURL]
    properties: {_producer: {$ref: "#/$defs/uri"}, _schemaURL: {$ref: "#/$defs/uri"}}
  run:
    required: [runId]
    properties:
      runId: {type: string, format: uuid}
      facets:
        additionalProperties: false
        properties:
          parent:
            $ref: "#/$defs/facet"
            required: [run, job]
            properties: {run: {$ref: "#/$defs/run"}, job: {$ref: "#/$defs/named"}}
          errorMessage: {$ref: "#/$defs/facet", required: [message, programmingLanguage]}
  dataset:
    $ref: "#/$defs/named"
    properties:
      facets:
        additionalProperties: false
        properties:
          documentation: {$ref: "#/$defs/facet", required: [description]}
          schema: {$ref: "#/$defs/facet", properties: {fields: {items: {required: [name]}}}}
          columnLineage:
            $ref: "#/$defs/facet"
            required: [fields]
            properties:
              fields:
                additionalProperties:
                  required: [inputFields]
                  properties: {inputFields: {items: {$ref: "#/$defs/named", required: [field]}}}
      inputFacets:
        additionalProperties: false
        properties:
          dataQualityAssertions:
            $ref: "#/$defs/facet"
            required: [assertions]
            properties: {assertions: {items: {required: [assertion, success]}}}
      outputFacets:
        additionalProperties: false
        properties:
          outputStatistics: {$ref: "#/$defs/facet", required: [rowCount]}
