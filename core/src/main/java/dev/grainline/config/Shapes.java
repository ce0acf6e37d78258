package dev.grainline.config;

import com.google.gson.JsonArray;
import com.google.gson.JsonObject;
import dev.grainline.diagnostic.Diagnostics;
import dev.grainline.diagnostic.Suggestions;
import dev.grainline.internal.Internal;
import dev.grainline.sql.SqlType;
import dev.grainline.sql.Value;
import dev.grainline.time.Interval;
import dev.grainline.time.Span;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** The shapes that keys are declared with. */
public final class Shapes {
  private static final String[] SCALARS = {"string", "number", "boolean"};

  /** Text with its place. */
  public static final Shape<Text> LOCATED =
      scalar("text", () -> Schemas.ofType(SCALARS), scalar -> Optional.of(scalar.text()));

  public static final Shape<String> TEXT = LOCATED.map(Text::value);

  /** SQL, which may use templates. */
  public static final Shape<SqlSource> SQL =
      scalar(
          "SQL",
          () -> Schemas.ofType(SCALARS),
          scalar ->
              Optional.of(new SqlSource(scalar.text())).filter(sql -> !scalar.value().isBlank()));

  public static final Shape<Boolean> BOOLEAN =
      scalar(
          "true or false",
          () -> Schemas.ofType("boolean"),
          scalar ->
              scalar.isPlain() && Value.infer(scalar.value()) instanceof Value.Flag flag
                  ? Optional.of(flag.value())
                  : Optional.empty());

  /** A whole number from zero up. */
  @Internal
  public static final Shape<Long> POSITIVE_INT =
      scalar(
          "a whole number from 1 to 999999999",
          () -> {
            JsonObject schema = Schemas.ofType("integer");
            schema.addProperty("minimum", 1);
            return schema;
          },
          scalar ->
              Optional.of(scalar.value())
                  .filter(text -> scalar.isPlain() && text.matches("[1-9]\\d{0,8}"))
                  .map(Long::valueOf));

  public static final Shape<Long> COUNT =
      scalar(
          "a whole number",
          () -> {
            JsonObject schema = Schemas.ofType("integer");
            schema.addProperty("minimum", 0);
            return schema;
          },
          scalar ->
              scalar.isPlain() && scalar.value().matches("\\d{1,18}")
                  ? Optional.of(Long.parseLong(scalar.value()))
                  : Optional.empty());

  public static final Shape<BigDecimal> NUMBER =
      scalar(
          "a number",
          () -> Schemas.ofType("number"),
          scalar ->
              scalar.isPlain() && Value.infer(scalar.value()) instanceof Value.Numeric number
                  ? Optional.of(new BigDecimal(number.raw()))
                  : Optional.empty());

  public static final Shape<Span> SPAN =
      matching("a duration, such as 90 minutes or 30 days", Span.SYNTAX, Span::parse);

  /** A day or an hour. */
  public static final Shape<Interval> DATE =
      matching("a date, such as 2024-01-31 or 2024-01-31T10", Interval.SYNTAX, Interval::parse);

  public static final Shape<SqlType> TYPE =
      scalar(
          "a type (boolean, int, bigint, double, decimal(p,s), varchar, date, timestamp,"
              + " timestamptz, json, array(T), map(K,V) or row(a T, ...))",
          Shapes::typeSchema,
          scalar -> SqlType.parse(scalar.value()));

  /** Any constant, list or map. */
  public static final Shape<Value> VALUE =
      new Simple<>(
          "any value", JsonObject::new, List.of(), (yaml, unused) -> Optional.of(value(yaml)));

  /** YAML that is read later, by a shape that depends on something else. */
  public static final Shape<Yaml> UNREAD =
      new Simple<>("any value", JsonObject::new, List.of(), (yaml, unused) -> Optional.of(yaml));

  public static final Shape<List<String>> NAMES = listOf(TEXT);

  private Shapes() {}

  /** A single value that {@code parse} reads, or refuses by giving nothing. */
  public static <T> Shape<T> scalar(
      String description, Supplier<JsonObject> schema, Function<Yaml.Scalar, Optional<T>> parse) {
    return new Simple<>(
        description,
        schema,
        List.of(),
        (yaml, diagnostics) -> {
          Optional<T> value =
              yaml instanceof Yaml.Scalar scalar && !scalar.isNull()
                  ? parse.apply(scalar)
                  : Optional.empty();
          return value.isPresent() ? value : mismatch(yaml, description, diagnostics);
        });
  }

  /** Text that matches a regular expression, and that {@code parse} then accepts. */
  public static <T> Shape<T> matching(
      String description, String pattern, Function<String, Optional<T>> parse) {
    Pattern compiled = Pattern.compile(pattern);
    return scalar(
        description,
        () -> Schemas.matching(pattern),
        scalar -> Optional.of(scalar.value()).filter(compiled.asMatchPredicate()).flatMap(parse));
  }

  /** One of the constants, written in lower case. */
  public static <E extends Enum<E>> Shape<E> choice(Class<E> type) {
    return choice(List.of(type.getEnumConstants()), each -> each.name().toLowerCase(Locale.ROOT));
  }

  /** One of the choices, each written as its name. */
  public static <T> Shape<T> choice(List<T> choices, Function<T, String> name) {
    return choice(
        choices, name, () -> Schemas.oneOfWords(choices.stream().map(name).distinct().toList()));
  }

  /** One of the constants, each with a meaning that editors show. */
  @Internal
  public static <E extends Enum<E>> Shape<E> described(Class<E> type, Function<E, String> meaning) {
    return described(
        List.of(type.getEnumConstants()), each -> each.name().toLowerCase(Locale.ROOT), meaning);
  }

  /** One of the choices, each with a meaning that editors show. */
  @Internal
  public static <T> Shape<T> described(
      List<T> choices, Function<T, String> name, Function<T, String> meaning) {
    return choice(
        choices,
        name,
        () ->
            Schemas.anyOf(
                choices.stream()
                    .map(each -> Schemas.word(name.apply(each), meaning.apply(each)))
                    .toList()));
  }

  private static <T> Shape<T> choice(
      List<T> choices, Function<T, String> name, Supplier<JsonObject> schema) {
    Map<String, T> byName = new LinkedHashMap<>();
    choices.forEach(choice -> byName.put(name.apply(choice), choice));
    String description = String.join(" | ", byName.keySet());
    return new Simple<>(
        description,
        schema,
        List.of(),
        (yaml, diagnostics) -> {
          String word = yaml instanceof Yaml.Scalar scalar ? scalar.value() : "";
          if (!byName.containsKey(word)) {
            diagnostics.error(
                yaml.at(),
                "expected " + description + ", but found " + yaml.noun(),
                Suggestions.fix(word, byName.keySet()));
          }
          return Optional.ofNullable(byName.get(word));
        });
  }

  /** A list; a single value counts as a list of one. */
  public static <T> Shape<List<T>> listOf(Shape<T> item) {
    return new Simple<>(
        "a list of " + item.describe(),
        () -> {
          JsonObject array = Schemas.ofType("array");
          array.add("items", item.schema());
          return Schemas.anyOf(List.of(array, restricted(item, SCALARS)));
        },
        item.sections(),
        (yaml, diagnostics) -> {
          if (yaml instanceof Yaml.Mapping) {
            return mismatch(yaml, "a list: [a, b], or lines that start with \"- \"", diagnostics);
          }
          List<Yaml> items = yaml instanceof Yaml.Sequence list ? list.items() : List.of(yaml);
          List<T> values = new ArrayList<>();
          items.forEach(each -> item.read(each, diagnostics).ifPresent(values::add));
          return values.size() == items.size()
              ? Optional.of(List.copyOf(values))
              : Optional.empty();
        });
  }

  /** Names that the user chooses, each with a value, in the order written. */
  public static <T> Shape<List<Named<T>>> mapOf(Shape<T> value) {
    return new Simple<>(
        "a map of names to " + value.describe(),
        () -> {
          JsonObject schema = Schemas.ofType("object");
          schema.add("additionalProperties", value.schema());
          return schema;
        },
        value.sections(),
        (yaml, diagnostics) -> {
          if (!(yaml instanceof Yaml.Mapping mapping)) {
            return mismatch(yaml, "a map: name: value pairs", diagnostics);
          }
          List<Named<T>> values = new ArrayList<>();
          for (Yaml.Entry entry : mapping.entries()) {
            value
                .read(entry.value(), diagnostics)
                .ifPresent(read -> values.add(new Named<>(entry.key(), read)));
          }
          return values.size() == mapping.entries().size()
              ? Optional.of(List.copyOf(values))
              : Optional.empty();
        });
  }

  /** A value with two forms: {@code mapped} reads a mapping, and {@code plain} anything else. */
  public static <T> Shape<T> either(Shape<T> plain, Shape<T> mapped) {
    return new Simple<>(
        plain.describe() + ", or " + mapped.describe(),
        () ->
            Schemas.anyOf(
                List.of(
                    restricted(plain, "string", "number", "boolean", "array"), mapped.schema())),
        mapped.sections(),
        (yaml, diagnostics) ->
            (yaml instanceof Yaml.Mapping || isNull(yaml) ? mapped : plain)
                .read(yaml, diagnostics));
  }

  /** A section that may be written as just the value of its key {@code main}. */
  public static <T> Shape<Settings> shortFor(Key<T> main, Section section) {
    Shape<Settings> plain =
        new Simple<>(
            main.shape().describe(),
            main.shape()::schema,
            List.of(),
            (yaml, diagnostics) ->
                main.shape()
                    .read(yaml, diagnostics)
                    .map(value -> Settings.empty(yaml.at()).with(main, value)));
    return either(plain, section);
  }

  static boolean isNull(Yaml yaml) {
    return yaml instanceof Yaml.Scalar scalar && scalar.isNull();
  }

  private static JsonObject restricted(Shape<?> shape, String... types) {
    JsonArray all = new JsonArray();
    all.add(shape.schema());
    JsonObject schema = Schemas.ofType(types);
    schema.add("allOf", all);
    return schema;
  }

  private static JsonObject typeSchema() {
    List<String> names =
        Stream.concat(
                Stream.of(SqlType.Simple.values()).map(Object::toString),
                Stream.of("integer", "smallint", "numeric", "text", "float"))
            .toList();
    List<String> shouted = names.stream().map(name -> name.toUpperCase(Locale.ROOT)).toList();
    return Schemas.anyOf(
        List.of(
            Schemas.oneOfWords(names),
            Schemas.matching("^(" + String.join("|", shouted) + ")$"),
            Schemas.matching("^(decimal|DECIMAL|numeric|NUMERIC) *\\( *\\d+ *, *\\d+ *\\)$"),
            Schemas.matching("^(array|map|row|ARRAY|MAP|ROW) *\\([\\s\\S]+\\)\\s*$")));
  }

  private static Value value(Yaml yaml) {
    if (yaml instanceof Yaml.Sequence list) {
      return new Value.Items(list.items().stream().map(Shapes::value).toList());
    }
    if (yaml instanceof Yaml.Mapping mapping) {
      Map<String, Value> fields = new LinkedHashMap<>();
      mapping.entries().forEach(entry -> fields.put(entry.key().value(), value(entry.value())));
      return new Value.Fields(Collections.unmodifiableMap(fields));
    }
    Yaml.Scalar scalar = (Yaml.Scalar) yaml;
    if (scalar.isNull()) {
      return new Value.Null();
    }
    return scalar.isPlain() ? Value.infer(scalar.value()) : new Value.Chars(scalar.value());
  }

  private static <T> Optional<T> mismatch(Yaml yaml, String expected, Diagnostics diagnostics) {
    diagnostics.error(
        yaml.at(), "found " + yaml.noun() + ", which does not fit here", "write " + expected);
    return Optional.empty();
  }

  private static final class Simple<T> implements Shape<T> {
    private final String description;
    private final Supplier<JsonObject> schema;
    private final List<Section> sections;
    private final BiFunction<Yaml, Diagnostics, Optional<T>> reader;

    Simple(
        String description,
        Supplier<JsonObject> schema,
        List<Section> sections,
        BiFunction<Yaml, Diagnostics, Optional<T>> reader) {
      this.description = description;
      this.schema = schema;
      this.sections = sections;
      this.reader = reader;
    }

    @Override
    public Optional<T> read(Yaml yaml, Diagnostics diagnostics) {
      return reader.apply(yaml, diagnostics);
    }

    @Override
    public JsonObject schema() {
      return schema.get();
    }

    @Override
    public String describe() {
      return description;
    }

    @Override
    public List<Section> sections() {
      return sections;
    }
  }
}
