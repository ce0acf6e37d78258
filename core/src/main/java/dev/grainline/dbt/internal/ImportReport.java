package dev.grainline.dbt.internal;

import static java.util.stream.Collectors.joining;

import dev.grainline.dbt.internal.jinja.Translation;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;

/** What an import has made of each part of a dbt project. */
public final class ImportReport {
  static final String FILE = "dbt-import.md";
  private static final int MOST_SHOWN = 12;

  private final Map<String, Integer> counts = new LinkedHashMap<>();
  private final Map<String, List<String>> frozen = new TreeMap<>();
  private final Set<String> dangers = new LinkedHashSet<>();
  private final Set<String> notes = new LinkedHashSet<>();
  private final Set<String> leftOut = new LinkedHashSet<>();
  private final List<String> translated = new ArrayList<>();
  private int frozenModels;
  private String mistakes = "";

  ImportReport() {
    List.of("model", "snapshot", "seed", "source", "macro", "test", "unit test", "hook")
        .forEach(noun -> counts.put(noun, 0));
  }

  void count(String noun) {
    counts.merge(noun, 1, Integer::sum);
  }

  /** Notes how a model's, a snapshot's or a test's SQL came over. */
  void add(String place, Translation sql, boolean isModel) {
    if (isModel && sql.frozen().isEmpty()) {
      translated.add(place);
    }
    frozenModels += isModel && !sql.frozen().isEmpty() ? 1 : 0;
    for (Translation.Frozen piece : sql.frozen()) {
      frozen
          .computeIfAbsent(place, unused -> new ArrayList<>())
          .add((isModel ? piece.line() + ": " : " ") + piece.jinja());
      piece
          .danger()
          .ifPresent(
              danger ->
                  dangers.add(
                      place
                          + (isModel ? ":" + piece.line() : "")
                          + ": warning: frozen SQL fixes "
                          + danger));
    }
  }

  void note(String place, String text) {
    notes.add(place + ": " + text);
  }

  void leaveOut(String place, String text) {
    leftOut.add(place + ": " + text);
  }

  void mistakes(String text) {
    mistakes = text;
  }

  /** What is wrong with the new project; empty if it loads. */
  public String mistakes() {
    return mistakes;
  }

  /** The report for a terminal, in which long lists are cut. */
  public String brief() {
    return text(MOST_SHOWN);
  }

  /** All of it, as Markdown. */
  String whole() {
    return "# Imported from dbt\n\nPlaces are in the dbt project.\n\n```text\n"
        + text(Integer.MAX_VALUE)
        + list("Translated in full", translated, Integer.MAX_VALUE)
        + "\n```\n";
  }

  private String text(int most) {
    List<String> pieces =
        frozen.entrySet().stream()
            .flatMap(entry -> entry.getValue().stream().map(piece -> entry.getKey() + ":" + piece))
            .toList();
    return counts.entrySet().stream()
            .filter(entry -> entry.getValue() > 0)
            .map(
                entry ->
                    entry.getValue() + " " + entry.getKey() + (entry.getValue() == 1 ? "" : "s"))
            .collect(joining(", ", "Imported: ", "\n"))
        + "Translated in full: "
        + translated.size()
        + " of "
        + (translated.size() + frozenModels)
        + " models and snapshots"
        + list("Frozen, as dbt compiled it", pieces, most)
        + list("Frozen, and may go out of date", dangers, most)
        + list("Changed", notes, most)
        + list("Left out", leftOut, most);
  }

  private static String list(String title, Collection<String> lines, int most) {
    if (lines.isEmpty()) {
      return "";
    }
    return lines.stream()
        .limit(most)
        .collect(
            joining(
                "\n  ",
                "\n\n" + title + " (" + lines.size() + "):\n  ",
                lines.size() > most
                    ? "\n  and " + (lines.size() - most) + " more, in " + FILE
                    : ""));
  }
}
