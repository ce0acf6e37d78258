package dev.grainline.graph;

import dev.grainline.diagnostic.GrainlineException;
import dev.grainline.internal.Internal;
import dev.grainline.model.Ref;
import java.util.Collections;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * dbt's selectors: spaces unite, commas intersect, and {@code +} and {@code @} follow the graph.
 */
public final class Selector {
  private static final Pattern TERM =
      Pattern.compile(
          "(?:(?<at>@)|(?<up>\\d{0,9})\\+)?(?<criterion>[^+@][^+]*)(?:\\+(?<down>\\d{0,9}))?");
  private static final String GIT = "git:";
  private static final String COLUMN = "column:";

  private final Graph graph;
  private final Criteria criteria;
  private final Function<String, Set<Ref>> changedSince;
  private final Function<String, Set<Ref>> readers;

  private Selector(
      Graph graph, Function<String, Set<Ref>> changedSince, Function<String, Set<Ref>> readers) {
    this.readers = readers;
    this.graph = graph;
    this.criteria = new Criteria(graph.vertices());
    this.changedSince = changedSince;
  }

  /**
   * The models and sources that are selected and not excluded, in build order.
   *
   * @param select everything, if empty
   * @param changedSince the models that differ from a git revision
   * @throws GrainlineException if a selector is malformed, or matches nothing
   */
  public static Set<Ref> select(
      Graph graph,
      List<String> select,
      List<String> exclude,
      Function<String, Set<Ref>> changedSince) {
    return select(
        graph,
        select,
        exclude,
        changedSince,
        column -> {
          throw GrainlineException.invalid(
              "a graph alone does not tell who reads "
                  + column
                  + ": select through dev.grainline.api.Grainline");
        });
  }

  /** The same, where {@code readers} gives the models that read a column. */
  @Internal
  public static Set<Ref> select(
      Graph graph,
      List<String> select,
      List<String> exclude,
      Function<String, Set<Ref>> changedSince,
      Function<String, Set<Ref>> readers) {
    Selector selector = new Selector(graph, changedSince, readers);
    Set<Ref> chosen = new LinkedHashSet<>(graph.order());
    if (!select.isEmpty()) {
      chosen.retainAll(selector.union(select));
    }
    chosen.removeAll(selector.union(exclude));
    return Collections.unmodifiableSet(chosen);
  }

  private Set<Ref> union(List<String> arguments) {
    Set<Ref> all = new HashSet<>();
    for (String argument : arguments) {
      for (String selector : argument.strip().split("\\s+", -1)) {
        all.addAll(intersection(selector));
      }
    }
    return all;
  }

  private Set<Ref> intersection(String selector) {
    String[] terms = selector.split(",", -1);
    Set<Ref> common = term(terms[0], selector);
    for (int i = 1; i < terms.length; i++) {
      common.retainAll(term(terms[i], selector));
    }
    if (common.isEmpty() && !selector.contains(GIT)) {
      throw GrainlineException.invalid(
          "the selector \""
              + selector
              + "\" matches nothing: a comma keeps only what all its parts match;"
              + " separate them with spaces to take each");
    }
    return common;
  }

  private Set<Ref> term(String term, String selector) {
    Matcher parts = TERM.matcher(term);
    if (!parts.matches()) {
      throw GrainlineException.invalid(
          "\""
              + selector
              + "\" is not a selector: write NAME, +NAME, NAME+, 2+NAME, NAME+2 or @NAME,"
              + " where NAME may be tag:TAG, path:PATH, source:NAME, owner:OWNER,"
              + " column:ref.NAME.COLUMN or git:REV");
    }
    String criterion = parts.group("criterion");
    Set<Ref> matched = match(criterion);
    Set<Ref> found = new HashSet<>(matched);
    found.addAll(Graph.reach(matched, graph::parents, steps(parts.group("up"))));
    found.addAll(Graph.reach(matched, graph::children, steps(parts.group("down"))));
    if (parts.group("at") != null) {
      found.addAll(graph.descendants(matched));
      found.addAll(graph.ancestors(found));
    }
    return found;
  }

  private Set<Ref> match(String criterion) {
    if (criterion.startsWith(COLUMN)) {
      return readers.apply(criterion.substring(COLUMN.length()));
    }
    return criterion.startsWith(GIT) && criterion.length() > GIT.length()
        ? changedSince.apply(criterion.substring(GIT.length()))
        : criteria.match(criterion);
  }

  private static int steps(@Nullable String digits) {
    if (digits == null) {
      return 0;
    }
    return digits.isEmpty() ? Integer.MAX_VALUE : Integer.parseInt(digits);
  }
}
