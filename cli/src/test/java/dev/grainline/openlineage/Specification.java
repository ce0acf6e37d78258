package dev.grainline.openlineage;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.gson.JsonElement;
import com.google.gson.JsonParser;
import com.networknt.schema.InputFormat;
import com.networknt.schema.JsonSchemaFactory;
import com.networknt.schema.SchemaLocation;
import com.networknt.schema.SchemaValidatorsConfig;
import com.networknt.schema.SpecVersion;
import java.nio.file.Path;
import java.util.Optional;
import java.util.stream.Stream;

/** OpenLineage's own JSON Schemas, read from a clone of its repository. */
record Specification(JsonSchemaFactory schemas) {
  private static final String ADDRESS = "https://openlineage.io/spec/";

  /** Nothing unless {@code -Dgrainline.openlineage} names the clone. */
  static final Optional<Specification> GIVEN =
      Optional.ofNullable(System.getProperty("grainline.openlineage")).map(Specification::in);

  private static Specification in(String clone) {
    String folder = Path.of(clone, "website", "static", "spec").toUri().toString();
    return new Specification(
        JsonSchemaFactory.getInstance(
            SpecVersion.VersionFlag.V202012,
            factory -> factory.schemaMappers(mappers -> mappers.mapPrefix(ADDRESS, folder))));
  }

  /** Holds an event, and each facet in it, to the schema that it names. */
  void check(String event) {
    check(JsonParser.parseString(event));
  }

  private void check(JsonElement json) {
    if (json.isJsonArray()) {
      json.getAsJsonArray().forEach(this::check);
    } else if (json.isJsonObject()) {
      Stream.of("schemaURL", "_schemaURL")
          .flatMap(key -> Stream.ofNullable(json.getAsJsonObject().get(key)))
          .forEach(url -> validate(json, url.getAsString()));
      json.getAsJsonObject().asMap().values().forEach(this::check);
    }
  }

  private void validate(JsonElement json, String url) {
    assertThat(url).startsWith(ADDRESS);
    SchemaValidatorsConfig strict =
        SchemaValidatorsConfig.builder().formatAssertionsEnabled(true).build();
    assertThat(
            schemas
                .getSchema(SchemaLocation.of(url), strict)
                .validate(json.toString(), InputFormat.JSON))
        .as("%s", json)
        .isEmpty();
  }
}
