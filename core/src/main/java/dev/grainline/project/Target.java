package dev.grainline.project;

import dev.grainline.config.Key;
import dev.grainline.config.Named;
import dev.grainline.config.Section;
import dev.grainline.config.Settings;
import dev.grainline.config.Shape;
import dev.grainline.config.Shapes;
import dev.grainline.config.Text;
import dev.grainline.config.Yaml;
import dev.grainline.diagnostic.Diagnostics;
import dev.grainline.diagnostic.GrainlineException;
import dev.grainline.diagnostic.Suggestions;
import dev.grainline.engine.Access;
import dev.grainline.engine.Adapter;
import dev.grainline.engine.Engine;
import dev.grainline.engine.internal.Claim;
import dev.grainline.internal.Internal;
import dev.grainline.model.Places;
import dev.grainline.sql.Value;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** A warehouse to build in. Its secrets are read from the environment only to connect. */
public final class Target {
  static final String TYPE = "type";

  private static final String IMPLIED = "local";
  private static final Key<String> SCHEMA_PREFIX =
      Key.of(
              "schema_prefix",
              Shapes.TEXT,
              "Put before every model's own schema, such as dev_, so that targets in one warehouse do not share tables.")
          .orElse("");

  private static final Key<List<Named<Value>>> VARS =
      Key.of("vars", Shapes.mapOf(Shapes.VALUE), "Vars for this target, over the project's.")
          .orElse(List.of());

  private final String name;
  private final Adapter adapter;
  private final Yaml yaml;
  private final Map<String, String> environment;

  private Target(String name, Adapter adapter, Yaml yaml, Map<String, String> environment) {
    this.name = name;
    this.adapter = adapter;
    this.yaml = yaml;
    this.environment = environment;
  }

  /** Checks every target, and gives the one to use; after a mistake, a stand-in. */
  static Target choose(
      Settings project, LoadOptions options, List<Adapter> adapters, Diagnostics diagnostics) {
    if (adapters.isEmpty()) {
      throw GrainlineException.invalid(
          "there is no engine to build with\n  put grainline-adapters on the class path, or pass an adapter");
    }
    Adapter embedded =
        adapters.stream().filter(Adapter::isEmbedded).findFirst().orElse(adapters.get(0));
    Target implied =
        new Target(
            IMPLIED, embedded, new Yaml.Mapping(List.of(), project.at()), options.environment());
    Map<String, Target> targets = new LinkedHashMap<>();
    Diagnostics found = new Diagnostics();
    for (Named<Yaml> entry : project.get(ProjectKeys.TARGETS)) {
      targets.put(
          entry.name(), read(entry, adapters, options.environment(), found).orElse(implied));
    }
    found.all().forEach(mistake -> diagnostics.add(Variables.concealed(mistake)));
    if (targets.isEmpty()) {
      targets.put(IMPLIED, implied);
      if (!embedded.isEmbedded()) {
        diagnostics.error(
            project.at(),
            "the project has no targets, and none of the engines is an embedded one",
            "add a target of type "
                + embedded.dialect().name()
                + ", or pass an embedded engine's adapter too");
      }
    }
    Optional<Text> preferred = project.find(ProjectKeys.DEFAULT_TARGET);
    Optional<Text> asked = options.target().map(target -> Text.of("--target", target));
    Stream.concat(preferred.stream(), asked.stream())
        .filter(text -> !targets.containsKey(text.value()))
        .forEach(
            text ->
                diagnostics.error(
                    text.at(),
                    "there is no target \"" + text + "\"",
                    Suggestions.fix(text.value(), targets.keySet())));
    Optional<String> chosen = asked.or(() -> preferred).map(Text::value);
    if (chosen.isEmpty() && targets.size() > 1) {
      diagnostics.error(
          project.at(ProjectKeys.TARGETS),
          "there are several targets, and none is chosen",
          "add default_target: NAME, or pass --target");
    }
    return targets.getOrDefault(chosen.orElse(targets.keySet().iterator().next()), implied);
  }

  /** The names that a source's {@code targets} may use. */
  static List<String> names(Settings project) {
    List<String> names = project.get(ProjectKeys.TARGETS).stream().map(Named::name).toList();
    return names.isEmpty() ? List.of(IMPLIED) : names;
  }

  static Section section(Adapter adapter) {
    String type = adapter.dialect().name();
    List<Key<?>> keys =
        new ArrayList<>(
            List.of(
                Key.of(TYPE, Shapes.choice(List.of(type), word -> word), "The engine.")
                    .required()));
    keys.addAll(adapter.keys());
    keys.add(SCHEMA_PREFIX);
    keys.add(VARS);
    return new Section("a " + type + " target", keys);
  }

  public String name() {
    return name;
  }

  public Adapter adapter() {
    return adapter;
  }

  /** Its schema, which is known even where its secrets are not. */
  public Places places() {
    try {
      return new Places(adapter.schema(knownSettings()));
    } catch (IllegalStateException noSchema) {
      // Loading or opening reports the missing key, so nothing is ever put here.
      return new Places("unknown");
    }
  }

  /** What comes before the schema of each model that names one. */
  String schemaPrefix() {
    return knownSettings().get(SCHEMA_PREFIX);
  }

  List<Named<Value>> vars() {
    return section(adapter).readWhatFits(yaml, new Diagnostics()).get(VARS);
  }

  private Settings knownSettings() {
    Diagnostics ignored = new Diagnostics();
    return section(adapter).readWhatFits(expand(yaml, ignored), ignored);
  }

  public Engine open(Access access) {
    return open(access, Claim.EVERYTHING);
  }

  /** Connects to write only some of the target. */
  @Internal
  public Engine open(Access access, Claim claim) {
    Diagnostics found = new Diagnostics();
    Yaml expanded = expand(yaml, found);
    boolean isImplied = yaml instanceof Yaml.Mapping mapping && mapping.entries().isEmpty();
    Settings settings =
        isImplied || found.errorCount() > 0
            ? Settings.empty(yaml.at())
            : section(adapter).readWhatFits(expanded, found);
    Diagnostics mistakes = new Diagnostics();
    found.all().forEach(mistake -> mistakes.add(Variables.concealed(mistake)));
    mistakes.throwErrors();
    return EngineZoneRules.adopted(
        claim.isEverything()
            ? adapter.open(settings, access)
            : adapter.open(settings, access, claim),
        adapter.isEmbedded(),
        access.zone());
  }

  private static Optional<Target> read(
      Named<Yaml> entry,
      List<Adapter> adapters,
      Map<String, String> environment,
      Diagnostics found) {
    Shape<Adapter> types = Shapes.choice(adapters, adapter -> adapter.dialect().name());
    if (!(entry.value() instanceof Yaml.Mapping mapping) || mapping.find(TYPE).isEmpty()) {
      found.error(
          entry.at(),
          "the target \"" + entry.name() + "\" needs a type",
          "add type: " + types.describe());
      return Optional.empty();
    }
    Optional<Adapter> adapter = types.read(mapping.find(TYPE).orElseThrow().value(), found);
    adapter.ifPresent(each -> Variables.checkWritten(section(each), mapping, found));
    return adapter.map(each -> new Target(entry.name(), each, mapping, environment));
  }

  private Yaml expand(Yaml value, Diagnostics found) {
    // In a var, a dollar sign is plain text.
    Yaml keys =
        value instanceof Yaml.Mapping mapping
            ? new Yaml.Mapping(
                mapping.entries().stream()
                    .filter(entry -> !entry.key().value().equals(VARS.name()))
                    .toList(),
                mapping.at())
            : value;
    return Variables.expand(keys, "the target \"" + name + "\"", environment, found);
  }
}
