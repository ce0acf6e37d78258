package dev.grainline.check;

import static java.util.Objects.requireNonNull;

import com.google.gson.JsonArray;
import com.google.gson.JsonObject;
import dev.grainline.config.Key;
import dev.grainline.config.Schemas;
import dev.grainline.config.Section;
import dev.grainline.config.Settings;
import dev.grainline.config.Shape;
import dev.grainline.config.Shapes;
import dev.grainline.config.SqlSource;
import dev.grainline.config.Text;
import dev.grainline.config.Yaml;
import dev.grainline.diagnostic.Diagnostics;
import dev.grainline.diagnostic.Suggestions;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** One entry of {@code tests}: a kind's name, or a map of one kind and the keys all kinds share. */
final class TestShape implements Shape<Settings> {
  static final Key<SqlSource> WHERE =
      Key.of("where", Shapes.SQL, "Only the rows that meet this condition are tested.");
  static final Key<Severity> SEVERITY =
      Key.of(
              "severity",
              Shapes.choice(Severity.class),
              "error holds the partition back, warn only reports, and quarantine moves failing"
                  + " rows to NAME__rejects.")
          .orElse(Severity.ERROR);
  static final Key<String> NAME = Key.of("name", Shapes.TEXT, "What reports call the test.");

  static final Key<Boolean> STORE_FAILURES =
      Key.of(
              "store_failures",
              Shapes.BOOLEAN,
              "Keeps the rows at fault in a file under .grainline/failures.")
          .orElse(false);

  private static final List<Key<?>> SHARED =
      List.of(
          WHERE,
          SEVERITY,
          NAME,
          Tolerant.WARN_ABOVE,
          Tolerant.FAIL_ABOVE,
          STORE_FAILURES,
          Unique.SCOPE,
          SqlTest.ARGS);

  private final Map<String, TestKind<?>> kinds = new LinkedHashMap<>();
  private final Section section;

  TestShape(String title, List<TestKind<?>> kinds) {
    List<Key<?>> keys = new ArrayList<>();
    for (TestKind<?> kind : kinds) {
      this.kinds.put(kind.name(), kind);
      keys.add(kind.key());
    }
    keys.addAll(SHARED);
    section = new Section(title, keys);
  }

  /** The kind of an entry that this shape has read. */
  TestKind<?> kind(Settings entry) {
    return kinds.values().stream().filter(kind -> entry.has(kind.key())).findFirst().orElseThrow();
  }

  @Override
  public Optional<Settings> read(Yaml yaml, Diagnostics diagnostics) {
    List<Yaml.Entry> entries = new ArrayList<>();
    if (yaml instanceof Yaml.Mapping mapping) {
      entries.addAll(mapping.entries());
    } else if (yaml instanceof Yaml.Scalar name && !name.isNull()) {
      entries.add(new Yaml.Entry(name.text(), new Yaml.Mapping(List.of(), name.at())));
    }
    List<Yaml.Entry> named =
        entries.stream().filter(e -> kinds.containsKey(e.key().value())).toList();
    if (named.size() != 1) {
      reportKinds(yaml, entries, named, diagnostics);
      return Optional.empty();
    }
    Yaml.Entry test = named.get(0);
    TestKind<?> kind = requireNonNull(kinds.get(test.key().value()));
    if (yaml instanceof Yaml.Scalar
        || (test.value() instanceof Yaml.Scalar value && value.isNull())) {
      if (!kind.isBare()) {
        diagnostics.error(
            test.key().at(),
            "the test " + kind.name() + " needs a value",
            "write " + kind.name() + ": and then " + kind.key().shape().describe());
        return Optional.empty();
      }
      entries.set(
          entries.indexOf(test),
          new Yaml.Entry(test.key(), new Yaml.Mapping(List.of(), test.key().at())));
    }
    return isMisplaced(test, diagnostics)
        ? Optional.empty()
        : section.read(new Yaml.Mapping(entries, yaml.at()), diagnostics);
  }

  private void reportKinds(
      Yaml yaml, List<Yaml.Entry> entries, List<Yaml.Entry> named, Diagnostics diagnostics) {
    Optional<Text> unknown =
        entries.stream().map(Yaml.Entry::key).filter(key -> !section.has(key.value())).findFirst();
    if (named.size() > 1) {
      diagnostics.error(
          named.get(1).key().at(),
          "one entry holds two tests, " + named.get(0).key() + " and " + named.get(1).key(),
          "make each an item of the list");
    } else if (unknown.isPresent()) {
      diagnostics.error(
          unknown.get().at(),
          "\"" + unknown.get() + "\" is not " + section.title(),
          Suggestions.fix(unknown.get().value(), kinds.keySet()));
    } else {
      diagnostics.error(yaml.at(), "this names no test", Suggestions.fix("", kinds.keySet()));
    }
  }

  /** dbt has the shared keys inside the test's options. */
  private static boolean isMisplaced(Yaml.Entry test, Diagnostics diagnostics) {
    Optional<Yaml.Entry> inner =
        test.value() instanceof Yaml.Mapping options
            ? Stream.of(WHERE.name(), SEVERITY.name(), NAME.name(), "config")
                .flatMap(name -> options.find(name).stream())
                .findFirst()
            : Optional.empty();
    inner.ifPresent(
        entry ->
            diagnostics.error(
                entry.key().at(),
                "\"" + entry.key() + "\" is no option of " + test.key(),
                "where, severity and name go beside the test: {"
                    + test.key()
                    + ": {...}, severity: warn}"));
    return inner.isPresent();
  }

  @Override
  public JsonObject schema() {
    JsonArray oneKind = new JsonArray();
    for (String name : kinds.keySet()) {
      JsonObject has = new JsonObject();
      has.add("required", Schemas.strings(List.of(name)));
      oneKind.add(has);
    }
    JsonArray keys = new JsonArray();
    keys.add(section.schema());
    JsonObject mapping = Schemas.ofType("object");
    mapping.add("allOf", keys);
    mapping.add("oneOf", oneKind);
    List<String> bare =
        kinds.values().stream().filter(TestKind::isBare).map(TestKind::name).toList();
    return bare.isEmpty() ? mapping : Schemas.anyOf(List.of(Schemas.oneOfWords(bare), mapping));
  }

  @Override
  public String describe() {
    return "tests";
  }

  @Override
  public List<Section> sections() {
    return List.of(section);
  }
}
