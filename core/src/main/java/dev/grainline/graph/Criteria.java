package dev.grainline.graph;

import dev.grainline.diagnostic.GrainlineException;
import dev.grainline.diagnostic.Suggestions;
import dev.grainline.model.Ref;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** The part of a selector that picks vertices by what they are: {@code orders}, {@code tag:x}. */
final class Criteria {
  private static final List<String> METHODS =
      List.of("tag", "path", "source", "owner", "column", "git", "config.materialized");
  private static final Pattern EXTENSION = Pattern.compile("\\.(sql|ya?ml)$");

  private final List<Vertex> vertices;

  Criteria(List<Vertex> vertices) {
    this.vertices = vertices;
  }

  /** What the criterion matches, which is never nothing. */
  Set<Ref> match(String criterion) {
    int colon = criterion.indexOf(':');
    if (colon < 0) {
      return bare(criterion);
    }
    String method = criterion.substring(0, colon);
    String value = criterion.substring(colon + 1);
    if (value.isEmpty()) {
      throw GrainlineException.invalid(
          "the selector \"" + criterion + "\" needs a value right after the colon");
    }
    return switch (method) {
      case "tag" -> having("tag", value, Vertex::tags);
      case "owner" -> having("owner", value, vertex -> vertex.owner().stream().toList());
      case "source" -> having("source", value, vertex -> name(vertex, true));
      case "config.materialized" ->
          having(
              "materialization",
              value,
              vertex ->
                  vertex.materialization().isEmpty()
                      ? List.of()
                      : List.of(vertex.materialization()));
      case "path" -> under(value);
      default ->
          throw GrainlineException.invalid(
              "unknown selector \"" + method + ":\": " + Suggestions.fix(method, METHODS));
    };
  }

  /** A model's name or, failing that, a source's, a file's or a folder's. */
  private Set<Ref> bare(String text) {
    if (text.contains("/") || text.contains("\\") || EXTENSION.matcher(text).find()) {
      return under(text);
    }
    Optional<Ref> ref = Ref.parse(text);
    if (ref.isPresent()) {
      boolean isSource = ref.get().isSource();
      return having(
          isSource ? "source" : "model", ref.get().name(), vertex -> name(vertex, isSource));
    }
    List<Function<Vertex, List<String>>> readings =
        List.of(
            vertex -> name(vertex, false),
            vertex -> name(vertex, true),
            Criteria::folders,
            vertex -> text.contains(".") ? dotted(vertex) : List.of());
    return readings.stream()
        .map(labels -> find(text, labels))
        .filter(found -> !found.isEmpty())
        .findFirst()
        .orElseThrow(() -> noMatch("model", text, vertex -> name(vertex, false)));
  }

  private Set<Ref> under(String path) {
    String plain = path.replace('\\', '/').replaceAll("^(\\./)+|/+$", "");
    Set<Ref> found = find(EXTENSION.matcher(plain).replaceFirst(""), Criteria::paths);
    if (found.isEmpty()) {
      throw noMatch("path", path, Criteria::paths);
    }
    return found;
  }

  private Set<Ref> having(String noun, String glob, Function<Vertex, List<String>> labels) {
    Set<Ref> found = find(glob, labels);
    if (found.isEmpty()) {
      throw noMatch(noun, glob, labels);
    }
    return found;
  }

  private Set<Ref> find(String glob, Function<Vertex, List<String>> labels) {
    return vertices.stream()
        .filter(vertex -> labels.apply(vertex).stream().anyMatch(label -> matches(glob, label)))
        .map(Vertex::ref)
        .collect(Collectors.toSet());
  }

  private GrainlineException noMatch(
      String noun, String text, Function<Vertex, List<String>> labels) {
    Set<String> known = new HashSet<>();
    vertices.forEach(vertex -> known.addAll(labels.apply(vertex)));
    return GrainlineException.invalid(
        "no " + noun + " matches the selector \"" + text + "\": " + Suggestions.fix(text, known));
  }

  private static List<String> name(Vertex vertex, boolean isSource) {
    return vertex.ref().isSource() == isSource ? List.of(vertex.ref().name()) : List.of();
  }

  private static List<String> folders(Vertex vertex) {
    List<String> parts = List.of(vertex.path().split("/", -1));
    return parts.subList(0, parts.size() - 1);
  }

  /** A model's paths below {@code models}, with dots for slashes, as in {@code marts.finance.*}. */
  private static List<String> dotted(Vertex vertex) {
    return paths(vertex).stream()
        .filter(path -> path.startsWith("models/"))
        .map(path -> path.substring("models/".length()).replace('/', '.'))
        .toList();
  }

  /** Each folder above the file, the file with no extension, and its bare name. */
  private static List<String> paths(Vertex vertex) {
    String stem = EXTENSION.matcher(vertex.path()).replaceFirst("");
    List<String> paths = new ArrayList<>(List.of(stem, stem.substring(stem.lastIndexOf('/') + 1)));
    for (int slash = stem.indexOf('/'); slash >= 0; slash = stem.indexOf('/', slash + 1)) {
      paths.add(stem.substring(0, slash));
    }
    return paths;
  }

  /** Matches {@code *} and {@code ?}, going back only to the last star. */
  private static boolean matches(String glob, String text) {
    int inGlob = 0;
    int star = -1;
    int resume = 0;
    for (int inText = 0; inText < text.length(); ) {
      boolean more = inGlob < glob.length();
      if (more && glob.charAt(inGlob) == '*') {
        star = inGlob++;
        resume = inText;
      } else if (more
          && (glob.charAt(inGlob) == '?' || glob.charAt(inGlob) == text.charAt(inText))) {
        inGlob++;
        inText++;
      } else if (star >= 0) {
        inGlob = star + 1;
        inText = ++resume;
      } else {
        return false;
      }
    }
    return glob.substring(inGlob).chars().allMatch(rest -> rest == '*');
  }
}
