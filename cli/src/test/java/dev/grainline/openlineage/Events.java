package dev.grainline.openlineage;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.gson.JsonObject;
import com.google.gson.JsonParser;
import com.networknt.schema.InputFormat;
import com.networknt.schema.JsonSchema;
import com.networknt.schema.JsonSchemaFactory;
import com.networknt.schema.SchemaValidatorsConfig;
import com.networknt.schema.SpecVersion;
import io.openlineage.client.OpenLineage;
import io.openlineage.client.OpenLineage.RunEvent;
import io.openlineage.client.OpenLineageClientUtils;
import java.net.URI;
import java.util.List;
import java.util.regex.Pattern;

/**
 * Reads events, and fails on one that a consumer could refuse. OpenLineage's own client, which is
 * generated from the specification, vouches for names, types and schema URLs. It asks for no key
 * and checks few formats, so {@code event.yml} does that, and the {@link Specification} where it is
 * at hand.
 */
final class Events {
  private static final JsonSchema SHAPE =
      JsonSchemaFactory.getInstance(SpecVersion.VersionFlag.V202012)
          .getSchema(
              Events.class.getResourceAsStream("event.yml"),
              InputFormat.YAML,
              SchemaValidatorsConfig.builder().formatAssertionsEnabled(true).build());

  private static final OpenLineage CLIENT = new OpenLineage(URI.create("urn:test"));

  /** Each facet's key, with the schema that the client has for it. */
  private static final List<String> SCHEMAS =
      List.of(
          "parent " + CLIENT.newParentRunFacetBuilder().build().get_schemaURL(),
          "errorMessage " + CLIENT.newErrorMessageRunFacetBuilder().build().get_schemaURL(),
          "schema " + CLIENT.newSchemaDatasetFacetBuilder().build().get_schemaURL(),
          "columnLineage " + CLIENT.newColumnLineageDatasetFacetBuilder().build().get_schemaURL(),
          "documentation " + CLIENT.newDocumentationDatasetFacetBuilder().build().get_schemaURL(),
          "outputStatistics "
              + CLIENT.newOutputStatisticsOutputDatasetFacetBuilder().build().get_schemaURL(),
          "dataQualityAssertions "
              + CLIENT.newDataQualityAssertionsDatasetFacetBuilder().build().get_schemaURL());

  private static final Pattern NAMED_SCHEMA =
      Pattern.compile("\"(\\w+)\":\\{[^{}]*\"_schemaURL\":\"([^\"]*)\"");

  private Events() {}

  static RunEvent read(String json) {
    assertThat(SHAPE.validate(json, InputFormat.JSON)).as(json).isEmpty();
    Specification.GIVEN.ifPresent(specification -> specification.check(json));
    RunEvent event = OpenLineageClientUtils.runEventFromJson(json);
    assertThat(SCHEMAS)
        .containsAll(
            NAMED_SCHEMA
                .matcher(json)
                .results()
                .map(found -> found.group(1) + " " + found.group(2))
                .toList());
    assertThat(JsonParser.parseString(json).getAsJsonObject().get("schemaURL").getAsString())
        .isEqualTo(CLIENT.newRunEventBuilder().build().getSchemaURL().toString());
    // The client converts what it can, so a value of the wrong type does not come back.
    assertThat(timeless(OpenLineageClientUtils.toJson(event))).isEqualTo(timeless(json));
    return event;
  }

  static List<RunEvent> readAll(String lines) {
    return lines.lines().map(Events::read).toList();
  }

  private static JsonObject timeless(String event) {
    JsonObject json = JsonParser.parseString(event).getAsJsonObject();
    json.remove("eventTime");
    return json;
  }
}
