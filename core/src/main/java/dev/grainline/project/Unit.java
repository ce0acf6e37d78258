package dev.grainline.project;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.grainline.diagnostic.Diagnostics;
import dev.grainline.graph.Graph;
import dev.grainline.graph.Vertex;
import dev.grainline.materialization.Edge;
import dev.grainline.materialization.ModelNode;
import dev.grainline.materialization.Node;
import dev.grainline.model.ModelKeys;
import dev.grainline.model.Ref;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Models that are published together: those of one {@code publish_group}, or one alone. */
public record Unit(List<ModelNode> members) {
  public ModelNode first() {
    return members.get(0);
  }

  public boolean contains(Ref ref) {
    return members.stream().anyMatch(member -> member.ref().equals(ref));
  }

  /** The edges to everything outside it. */
  public List<Edge> edges() {
    return members.stream()
        .flatMap(member -> member.edges().stream())
        .filter(edge -> !contains(edge.input()))
        .toList();
  }

  /**
   * Whether publishing a partition can make the next one stale: a member follows from its own past,
   * or looks back at another member.
   */
  public boolean isSequential() {
    return members.stream().anyMatch(member -> member.recipe().isSequential() || looksBack(member));
  }

  private boolean looksBack(ModelNode member) {
    return member.edges().stream()
        .anyMatch(edge -> contains(edge.input()) && edge.back().amount() > 0);
  }

  public boolean keepsVersions() {
    return members.stream().anyMatch(member -> member.timing().keepsVersions());
  }

  /** Groups the models, and orders the groups so that each comes after all that it reads. */
  static List<Unit> of(Collection<Node> nodes, Diagnostics diagnostics) {
    Map<String, Ref> leaders = new HashMap<>();
    Map<Ref, Ref> leaderOf = new HashMap<>();
    Map<Ref, List<ModelNode>> groups = new LinkedHashMap<>();
    for (Node node : nodes) {
      if (node instanceof ModelNode model) {
        Ref leader =
            model
                .declared()
                .find(ModelKeys.PUBLISH_GROUP)
                .map(group -> leaders.computeIfAbsent(group, unused -> model.ref()))
                .orElse(model.ref());
        leaderOf.put(model.ref(), leader);
        groups.computeIfAbsent(leader, unused -> new ArrayList<>()).add(model);
      }
    }
    Map<Ref, Unit> units = new HashMap<>();
    List<Vertex> vertices = new ArrayList<>();
    groups.forEach(
        (leader, members) -> {
          Unit unit = new Unit(inOrder(members));
          unit.checkAlike(diagnostics);
          units.put(leader, unit);
          vertices.add(
              vertex(leader, unit.edges().stream().map(edge -> leaderOf.get(edge.input()))));
        });
    Graph graph = new Graph(vertices);
    for (List<Ref> cycle : graph.cycles()) {
      cycle.stream()
          .map(leader -> requireNonNull(units.get(leader)))
          .filter(unit -> unit.members.size() > 1)
          .findFirst()
          .ifPresent(
              unit ->
                  diagnostics.error(
                      unit.first().declared().at(ModelKeys.PUBLISH_GROUP),
                      "the group would have to be published before itself: "
                          + cycle.stream().map(Ref::name).collect(joining(" -> ")),
                      "put the models between its members into the group too"));
    }
    return graph.order().stream().map(leader -> requireNonNull(units.get(leader))).toList();
  }

  private static List<ModelNode> inOrder(List<ModelNode> members) {
    if (members.size() == 1) {
      return members;
    }
    Map<Ref, ModelNode> byRef =
        members.stream().collect(Collectors.toMap(ModelNode::ref, member -> member));
    Graph graph =
        new Graph(
            members.stream()
                .map(
                    member ->
                        vertex(
                            member.ref(),
                            member.edges().stream().map(Edge::input).filter(byRef::containsKey)))
                .toList());
    return graph.order().stream().map(ref -> requireNonNull(byRef.get(ref))).toList();
  }

  private static Vertex vertex(Ref ref, Stream<@Nullable Ref> parents) {
    return new Vertex(
        ref, "", List.of(), Optional.empty(), parents.filter(Objects::nonNull).distinct().toList());
  }

  private void checkAlike(Diagnostics diagnostics) {
    for (ModelNode member : members) {
      boolean isAlike =
          member.calendar().equals(first().calendar())
              && (member.calendar().isEmpty()
                  || member.timing().span().equals(first().timing().span()))
              && member.isPartial() == first().isPartial();
      if (!isAlike) {
        diagnostics.error(
            member.declared().at(ModelKeys.PUBLISH_GROUP),
            member.name()
                + " and "
                + first().name()
                + " are published together, but their partitions differ",
            "give them the same partition, start, end and partial");
      } else if (members.size() > 1
          && (member.isRetimed() || member.observed().isPresent())
          && member.edges().stream().anyMatch(edge -> contains(edge.input()))) {
        diagnostics.error(
            member.declared().at(ModelKeys.PUBLISH_GROUP),
            member.name()
                + " reads another model of its group whole, which it can do only once that is published",
            "take it out of the group");
      } else if (member.edges().stream()
          .anyMatch(edge -> edge.bringsEvents() && contains(edge.input()))) {
        diagnostics.error(
            member.declared().at(ModelKeys.PUBLISH_GROUP),
            member.name()
                + " takes events from another model of its group, and so is updated after that is published",
            "take it out of the group");
      }
    }
  }
}
