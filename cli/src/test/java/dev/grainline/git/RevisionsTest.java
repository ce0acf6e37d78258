package dev.grainline.git;

import static org.assertj.core.api.Assertions.assertThat;

import dev.grainline.conformance.Conformance;
import dev.grainline.conformance.Rows;
import dev.grainline.conformance.TestEngine;
import dev.grainline.conformance.TestProject;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class RevisionsTest extends Conformance {
  private TestProject shop() {
    return project(TestEngine.DUCKDB)
        .settings("vars: {least: 5}")
        .events("1,2024-01-01 10:00:00,5,ios")
        .write("macros/twice.sql", "2 * {{of}}")
        .write("models/doubled.sql", "select {{> twice of=amount}} as n from {{source.events}} e")
        .write("models/large.sql", "select * from {{ref.doubled}} d where n > {{var.least}}")
        .write("models/marts/one.sql", "select 1 as n");
  }

  private static List<String> changed(TestProject p, String... more) {
    return p.call(
            Stream.concat(Stream.of("ls", "-s", "git:main"), Stream.of(more))
                .toArray(String[]::new))
        .lines();
  }

  @Test
  void selectsThroughMacrosVarsAndDefaultsButNotComments() {
    TestProject p = shop();
    TestRepository.init(p.directory()).commit();
    p.write("models/marts/one.sql", "-- a remark\nselect  1 as n\r\n")
        .write("models/marts/one.yml", "description: One.");
    assertThat(changed(p)).isEmpty();
    p.write("macros/twice.sql", "{{of}} + {{of}}");
    assertThat(changed(p)).containsExactly("doubled");
    p.write("macros/twice.sql", "2 * {{of}}").settings("vars: {least: 6}");
    assertThat(changed(p)).containsExactly("large");
    p.settings("vars: {least: 5}\ndefaults: {models/marts: {materialization: table}}");
    assertThat(changed(p)).containsExactly("one");
  }

  @Test
  void aChangedSourceLeadsToItsReaders() {
    TestProject p = shop();
    TestRepository.init(p.directory()).commit();
    String declared = p.read("sources/events.yml");
    p.source("events", declared + "description: Clicks.\n");
    assertThat(p.call("ls", "-s", "git:main+").lines()).isEmpty();
    p.source("events", declared.replace("amount: int", "amount: double"));
    assertThat(p.call("ls", "-s", "git:main+").lines()).containsExactly("doubled", "large");
  }

  @Test
  void findsAProjectInASubFolderAndFollowsItsLinks() throws IOException {
    TestProject p = project(TestEngine.DUCKDB);
    TestRepository git = TestRepository.init(p.directory());
    String without = git.commit();
    git.write("sub/é/grainline.yml", "name: inner\nstart: 2024-01-01\n")
        .write("sub/é/models/a.sql", "select {{> value}} as n")
        .write("sub/é/models/b.sql", "select 2 as n")
        .write("common/value.sql", "1");
    Files.createSymbolicLink(p.directory().resolve("sub/é/macros"), Path.of("../../common"));
    git.commit();
    assertThat(changed(p, "-p", "sub/é")).isEmpty();
    git.write("common/value.sql", "3");
    assertThat(changed(p, "-p", "sub/é")).containsExactly("a");
    assertThat(p.call("ls", "-p", "sub/é", "-s", "git:" + without).lines())
        .containsExactly("a", "b");
  }

  @Test
  void readsALinkedWorkTreesOwnHead() {
    TestProject main = shop();
    TestRepository git = TestRepository.init(main.directory());
    String first = git.commit();
    main.write("models/marts/one.sql", "select 2 as n");
    git.commit();
    TestProject linked = shop();
    git.write(".git/worktrees/side/HEAD", first + "\n")
        .write(".git/worktrees/side/commondir", "../..\n")
        .write(".git/worktrees/side/gitdir", linked.directory().resolve(".git") + "\n");
    linked.write(".git", "gitdir: " + main.directory().resolve(".git/worktrees/side") + "\n");
    assertThat(linked.call("ls", "-s", "git:HEAD").lines()).isEmpty();
    assertThat(changed(linked)).containsExactly("one");
    assertThat(new Provenance(linked.directory()).get())
        .contains(new Provenance.Stamp(first, false));
  }

  @Test
  void saysWhatIsMissing() {
    TestProject p = shop();
    p.fails(2, "ls", "-s", "git:main").says("not in a git repository");
    TestRepository git = TestRepository.init(p.directory());
    p.fails(2, "ls", "-s", "git:HEAD").says("no revision");
    String first = git.commit();
    p.fails(2, "ls", "-s", "git:mian").says("did you mean \"main\"");
    p.fails(2, "ls", "-s", "git:main:models").says("no revision");
    p.write("models/marts/one.sql", "select 2 as n");
    git.write(".git/shallow", git.commit() + "\n");
    p.delete(".git/objects/" + first.substring(0, 2) + "/" + first.substring(2));
    assertThat(changed(p)).isEmpty();
    p.fails(2, "ls", "-s", "git:main~1").says("shallow");
  }

  @Test
  void aRevisionThatDoesNotLoadDiffersEverywhere() {
    TestProject p = shop().model("broken", "grian: [x]");
    TestRepository.init(p.directory()).commit();
    p.delete("models/broken.yml");
    assertThat(p.call("ls", "-s", "git:main").says("does not load", "broken.yml").lines())
        .containsExactlyInAnyOrder("doubled", "large", "one");
  }

  @Test
  void everyPublishRecordsTheCommit() {
    TestProject p =
        project(TestEngine.DUCKDB).model("t", "materialization: table\nsql: select 1 as n");
    p.call("run");
    String commit = TestRepository.init(p.directory()).commit();
    p.call("backfill", "--from", jan(1), "--to", jan(1));
    p.model("t", "materialization: table\nsql: select 2 as n");
    p.call("run");
    assertThat(
            Rows.parse(p.call("history", "t", "--format", "json").out()).stream()
                .map(row -> row.subList(7, 9)))
        .containsExactly(row(null, null), row(commit, false), row(commit, true));
  }
}
