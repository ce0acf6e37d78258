package dev.grainline.dbt.internal;

import static java.util.Objects.requireNonNull;

import dev.grainline.dbt.internal.jinja.Relations;
import dev.grainline.model.Ref;
import dev.grainline.project.internal.dbt.DbtArtifacts;
import dev.grainline.project.internal.dbt.DbtNode;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * Gives each of dbt's relations a name in the new project, and finds free names for what is added.
 */
final class Names implements Relations {
  private final DbtArtifacts dbt;
  private final Map<String, Ref> refs = new HashMap<>();
  private final Map<String, List<DbtNode>> byName = new HashMap<>();
  private final Map<String, DbtNode> seeds = new HashMap<>();
  private final Set<String> taken = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);

  Names(DbtArtifacts dbt) {
    this.dbt = dbt;
    Stream.concat(dbt.nodes().stream(), dbt.disabled().stream())
        .filter(node -> node.isBuilt() || node.is("source"))
        .forEach(
            node -> byName.computeIfAbsent(node.name(), unused -> new ArrayList<>()).add(node));
    Stream.concat(dbt.nodes().stream(), dbt.disabled().stream())
        .filter(DbtNode::isBuilt)
        .forEach(
            node ->
                refs.computeIfAbsent(node.id(), unused -> free(Ref.model(dbt.modelName(node)))));
    dbt.nodes().stream()
        .filter(node -> node.is("seed"))
        .forEach(seed -> seeds.put(place(seed), seed));
    List<DbtNode> sources = dbt.nodes().stream().filter(node -> node.is("source")).toList();
    for (DbtNode source : sources) {
      boolean isShared =
          sources.stream().filter(other -> other.name().equalsIgnoreCase(source.name())).count()
              > 1;
      refs.put(
          source.id(),
          seedOf(source)
              .map(this::of)
              .orElseGet(
                  () ->
                      free(
                          new Ref(
                              !isExternal(source),
                              (isShared ? source.json().text("source_name") + "_" : "")
                                  + source.name()))));
    }
  }

  /** Whether a source is a file or a function that dbt-duckdb reads in the place of a table. */
  static boolean isExternal(DbtNode source) {
    return source.json().text("relation_name").matches("(?s)'.*|\\w*\\(.*");
  }

  /** The seed whose table a source is, and which is read in its place. */
  Optional<DbtNode> seedOf(DbtNode source) {
    return Optional.ofNullable(seeds.get(place(source)));
  }

  Ref of(DbtNode node) {
    return requireNonNull(refs.get(node.id()));
  }

  /** From now on, dbt's own table of a model is read, as a source. */
  Ref leaveToDbt(DbtNode node) {
    refs.put(node.id(), free(Ref.source(of(node).name())));
    return of(node);
  }

  /** Takes a name, or the nearest one that is free. */
  Ref free(Ref wanted) {
    String base =
        wanted
            .name()
            .replaceAll("[^\\p{L}\\p{N}_-]", "_")
            .replaceFirst("__(rejects|rebuild|history)$", "_$1");
    Ref ref = new Ref(wanted.isSource(), base);
    for (int number = 2; !taken.add(ref.toString()); number++) {
      ref = new Ref(wanted.isSource(), base + "_" + number);
    }
    return ref;
  }

  @Override
  public Optional<DbtNode> ref(List<String> arguments, String version) {
    if (arguments.isEmpty()) {
      return Optional.empty();
    }
    return byName.getOrDefault(arguments.get(arguments.size() - 1), List.of()).stream()
        .filter(
            node ->
                node.isBuilt()
                    && (arguments.size() == 1 || node.packageName().equals(arguments.get(0))))
        .filter(
            node ->
                node.json()
                    .text("version")
                    .equals(version.isEmpty() ? node.json().text("latest_version") : version))
        .min(
            Comparator.comparing((DbtNode node) -> dbt.node(node.id()).isEmpty())
                .thenComparing(node -> !node.packageName().equals(dbt.projectName())));
  }

  @Override
  public Optional<DbtNode> source(String group, String name) {
    return byName.getOrDefault(name, List.of()).stream()
        .filter(
            node -> refs.containsKey(node.id()) && node.json().text("source_name").equals(group))
        .findFirst();
  }

  @Override
  public String tag(DbtNode node) {
    return tag(of(node));
  }

  static String tag(Ref ref) {
    return "{{" + ref + "}}";
  }

  /** A template in which a relation that is known by its table's name still has that name. */
  static String aliased(String template, Ref ref, String table) {
    if (ref.name().equalsIgnoreCase(table)
        || !Pattern.compile("(?i)(?<![\\w.])\"?" + Pattern.quote(table) + "\"?\\.")
            .matcher(template)
            .find()) {
      return template;
    }
    String noAlias =
        "(?i)(?=\\s*(?:$|[,);]|--|\\{\\{|(?:where|join|left|right|inner|full|cross|natural|on|using|group|order|limit|having|union|except|intersect|qualify|window)\\b))";
    return template.replaceAll(
        Pattern.quote(tag(ref)) + noAlias,
        Matcher.quoteReplacement(tag(ref) + " as " + DbtModels.name(table)));
  }

  private String place(DbtNode node) {
    return dbt.place(node).toLowerCase(Locale.ROOT);
  }
}
