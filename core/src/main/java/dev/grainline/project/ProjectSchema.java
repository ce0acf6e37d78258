package dev.grainline.project;

import com.google.gson.JsonArray;
import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import com.google.gson.JsonPrimitive;
import dev.grainline.config.Key;
import dev.grainline.config.Schemas;
import dev.grainline.config.Section;
import dev.grainline.config.Shape;
import dev.grainline.config.Shapes;
import dev.grainline.engine.Adapter;
import dev.grainline.ingest.internal.remote.Connections;
import dev.grainline.materialization.Materialization;
import dev.grainline.materialization.Materializations;
import dev.grainline.model.ModelKeys;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** JSON Schemas (draft-07) of a project's files, made from the keys that the loader reads. */
public final class ProjectSchema {
  private ProjectSchema() {}

  /** For any of a project's YAML files, told apart by their keys. */
  public static JsonObject all() {
    JsonObject isSource = Schemas.anyOf(List.of(having("path"), having("table"), having("query")));
    return document(
        "A Grainline file",
        choice(
            having("name"),
            projectBody(),
            choice(isSource, FileSection.SOURCE.section().schema(), modelBody())));
  }

  public static JsonObject model() {
    return document("A Grainline model", modelBody());
  }

  public static JsonObject source() {
    return document("A Grainline source", FileSection.SOURCE.section().schema());
  }

  public static JsonObject project() {
    return document("A Grainline project", projectBody());
  }

  /** Each kind offers its own keys. With none named, a folder's defaults may name any. */
  private static JsonObject modelBody() {
    String key = ModelKeys.MATERIALIZATION.name();
    JsonArray rules = new JsonArray();
    List<JsonObject> kinds = new ArrayList<>();
    List<JsonObject> names = new ArrayList<>();
    for (Materialization kind : Materializations.ALL) {
      JsonObject name = new JsonObject();
      name.addProperty("const", kind.name());
      JsonObject isKind = having(key);
      isKind.add("properties", object(key, name.deepCopy()));
      name.addProperty("description", kind.description());
      names.add(name);
      JsonObject keys = object("$ref", new JsonPrimitive("#/definitions/" + kind.name()));
      JsonObject rule = object("if", isKind);
      rule.add("then", keys);
      rules.add(rule);
      kinds.add(keys);
    }
    JsonObject unnamed = object("if", having(key));
    unnamed.add("else", Schemas.anyOf(kinds));
    rules.add(unnamed);
    JsonObject property = Schemas.anyOf(names);
    property.addProperty("description", ModelKeys.MATERIALIZATION.description());
    JsonObject schema = object("properties", object(key, property));
    schema.add("allOf", rules);
    return schema;
  }

  private static JsonObject projectBody() {
    JsonObject schema = ProjectKeys.SECTION.schema();
    List<Key<?>> anyModelKey = new ArrayList<>();
    for (Materialization kind : Materializations.ALL) {
      FileSection.model(kind)
          .section()
          .keys()
          .forEach(
              key -> anyModelKey.add(Key.of(key.name(), anyKindsShape(key), key.description())));
    }
    anyModelKey.add(
        Key.of(
            ModelKeys.MATERIALIZATION.name(),
            Shapes.described(
                Materializations.ALL, Materialization::name, Materialization::description),
            ModelKeys.MATERIALIZATION.description()));
    replaceValues(schema, ProjectKeys.DEFAULTS, new Section("defaults", anyModelKey).schema());
    replaceValues(
        schema,
        ProjectKeys.TARGETS,
        withVariables(Adapter.installed().stream().map(Target::section)));
    replaceValues(
        schema,
        ConnectionKeys.CONNECTIONS,
        withVariables(Connections.installed().stream().map(ConnectionKeys::section)));
    return schema;
  }

  /** Any of the sections, in which each value but the type may come from the environment. */
  private static JsonObject withVariables(Stream<Section> sections) {
    List<JsonObject> schemas = sections.map(Section::schema).toList();
    for (JsonObject schema : schemas) {
      schema
          .getAsJsonObject("properties")
          .asMap()
          .replaceAll(
              (name, property) -> {
                if (name.equals(Target.TYPE)) {
                  return property;
                }
                JsonObject either =
                    Schemas.anyOf(List.of(property.getAsJsonObject(), Schemas.matching("\\$\\{")));
                either.add("description", property.getAsJsonObject().get("description"));
                return either;
              });
    }
    return schemas.isEmpty() ? new JsonObject() : byType(schemas);
  }

  /** An editor offers every type, and then the keys of the one that is written. */
  private static JsonObject byType(List<JsonObject> schemas) {
    List<String> types = new ArrayList<>();
    JsonArray rules = new JsonArray();
    JsonObject offered = new JsonObject();
    for (JsonObject schema : schemas) {
      JsonObject property = schema.getAsJsonObject("properties").getAsJsonObject(Target.TYPE);
      JsonElement type = property.getAsJsonArray("enum").get(0);
      types.add(type.getAsString());
      offered.add("description", property.get("description"));
      JsonObject isType = having(Target.TYPE);
      isType.add("properties", object(Target.TYPE, object("const", type)));
      JsonObject rule = object("if", isType);
      rule.add("then", schema);
      rules.add(rule);
    }
    schemas.forEach(schema -> schema.getAsJsonObject("properties").add(Target.TYPE, offered));
    offered.add("enum", Schemas.strings(types));
    JsonObject any = having(Target.TYPE);
    any.add("properties", object(Target.TYPE, offered));
    any.add("allOf", rules);
    return any;
  }

  private static Shape<?> anyKindsShape(Key<?> key) {
    return key.name().equals("columns") ? Shapes.UNREAD : key.shape();
  }

  private static void replaceValues(JsonObject schema, Key<?> key, JsonObject values) {
    JsonObject property = Schemas.ofType("object", "null");
    property.add("additionalProperties", values);
    property.addProperty("description", key.description());
    schema.getAsJsonObject("properties").add(key.name(), property);
  }

  private static JsonObject document(String title, JsonObject body) {
    JsonObject schema =
        object("$schema", new JsonPrimitive("http://json-schema.org/draft-07/schema#"));
    schema.addProperty("title", title);
    body.asMap().forEach(schema::add);
    if (body.toString().contains("#/definitions/")) {
      JsonObject definitions = new JsonObject();
      Materializations.ALL.forEach(
          kind -> definitions.add(kind.name(), FileSection.model(kind).section().schema()));
      schema.add("definitions", definitions);
    }
    return SharedSchemas.share(schema);
  }

  private static JsonObject choice(JsonObject condition, JsonObject then, JsonObject otherwise) {
    JsonObject schema = object("if", condition);
    schema.add("then", then);
    schema.add("else", otherwise);
    return schema;
  }

  private static JsonObject having(String key) {
    JsonObject schema = Schemas.ofType("object");
    schema.add("required", Schemas.strings(List.of(key)));
    return schema;
  }

  private static JsonObject object(String key, JsonElement value) {
    JsonObject object = new JsonObject();
    object.add(key, value);
    return object;
  }
}
