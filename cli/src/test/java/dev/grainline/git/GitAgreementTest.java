package dev.grainline.git;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.grainline.conformance.Conformance;
import dev.grainline.conformance.TestEngine;
import dev.grainline.conformance.TestProject;
import dev.grainline.diagnostic.GrainlineException;
import dev.grainline.git.internal.GitSettings;
import java.nio.file.Path;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Repositories that git made, with git's own reading of them as the right one. */
class GitAgreementTest extends Conformance {
  private static final String NAMES =
      """
      HEAD @ @~ @~2 @^ @^2 @^0 @^3 HEAD^^ HEAD~99 @{u} @{U} @{upstream}~1 @@{u} HEAD@{u} main@{u}
      side@{u} local@{u} lone@{u} main@{push} hub hub~ hub/main remotes/hub refs/heads/main v1 v1^{}
      v1^{commit}~ v1^{tree} twin heads/twin @{0} @{1} HEAD@{1} HEAD@{2} main@{1} @{99} @{-1} @{-2}
      @{-1}~ @{-1}@{u} @{-9} ORIG_HEAD FETCH_HEAD refs/worktree/mark a@b main:models main..side
      main~x nothing ../HEAD
      """;

  @TempDir Path folder;

  @BeforeAll
  static void isolate() {
    GitSettings.isolate();
  }

  private TestProject pair() {
    return project(TestEngine.DUCKDB)
        .write(".gitignore", ".grainline/\n")
        .write("models/one.sql", "select 1 as a")
        .write("models/two.sql", "select 2 as a");
  }

  private static void agrees(GitProgram git) {
    String names =
        NAMES + git.call("describe", "--long") + " " + git.call("rev-parse", "--short", "@");
    for (String name : names.split("\\s+", -1)) {
      Optional<String> right = git.attempt("rev-parse", "--verify", name + "^{commit}");
      try (Revision revision = Revision.open(git.folder(), name)) {
        assertThat(right).as("%s in %s", name, git.folder()).contains(revision.commit());
      } catch (GrainlineException refused) {
        if (right.isPresent()) {
          assertThat(refused).hasMessageContaining("reflog is in a reftable with no refs");
        }
      }
    }
  }

  private void namesAgree(String option) {
    GitProgram origin = new GitProgram(pair().directory()).init(option);
    origin.commit();
    origin.commit();
    origin.call("tag", "-a", "-m", "One", "v1");
    origin.commit();
    new GitProgram(folder).call("clone", option, "-o", "hub", origin.folder().toString(), "clone");
    GitProgram git = new GitProgram(folder.resolve("clone"));
    git.call("tag", "twin", "@~2");
    git.call("branch", "twin");
    git.call("branch", "a@b", "@~");
    git.call("branch", "lone");
    git.call("switch", "--track", "-c", "local", "main");
    git.commit();
    git.call("switch", "main");
    git.commit();
    git.call("merge", "--no-edit", "local");
    git.call("fetch");
    git.call("worktree", "add", "--track", "-b", "side", "../linked", "hub/main");
    GitProgram linked = new GitProgram(folder.resolve("linked"));
    linked.call("switch", "lone");
    linked.call("switch", "side");
    linked.commit();
    linked.call("update-ref", "refs/worktree/mark", "@");
    linked.call("reset", "--hard", "@");
    String head = linked.commit();

    agrees(git);
    agrees(linked);
    assertThat(new Provenance(linked.folder()).get()).contains(new Provenance.Stamp(head, false));
  }

  @Test
  void namesMeanWhatTheyDoToGit() {
    namesAgree("--quiet");
  }

  @Test
  void namesMeanWhatTheyDoToGitInReftables() {
    namesAgree("--ref-format=reftable");
  }

  @Test
  void saysWhyANameLeadsNowhere() {
    TestProject p = pair();
    GitProgram git = new GitProgram(p.directory()).init("--quiet");
    git.commit();
    git.call("remote", "add", "origin", folder.toString());
    assertThat(p.call("ls", "-s", "git:@^{commit}+").lines()).isEmpty();
    p.fails(2, "ls", "-s", "git:@{u}").says("main has no upstream");
    p.fails(2, "ls", "-s", "git:origin").says("git remote set-head origin");
    p.fails(2, "ls", "-s", "git:main@{yesterday}").says("by its date", "git rev-parse");
    p.fails(2, "plan", "--against", ":/Change").says("by its message");
    git.call("switch", "--detach");
    p.fails(2, "ls", "-s", "git:@{u}").says("on no branch");
  }

  @Test
  void readsASubmoduleAtTheCommitThatItWasAt() {
    GitProgram shared = new GitProgram(folder).init("--quiet");
    new TestRepository(folder).write("three.sql", "select 3 as a");
    shared.commit();
    TestProject p = pair();
    GitProgram git = new GitProgram(p.directory()).init("--quiet");
    git.call("submodule", "add", folder.toString(), "models/shared");
    String first = git.commit();
    assertThat(p.call("ls", "-s", "git:HEAD").lines()).isEmpty();
    assertThat(new Provenance(p.directory()).get()).contains(new Provenance.Stamp(first, false));

    p.write("models/shared/three.sql", "select 33 as a");
    new GitProgram(p.directory().resolve("models/shared")).commit();
    git.commit();
    assertThat(p.call("ls", "-s", "git:HEAD").lines()).isEmpty();
    assertThat(p.call("ls", "-s", "git:HEAD~").lines()).containsExactly("three");

    git.call("update-index", "--cacheinfo", "160000," + first + ",models/shared");
    git.call("commit", "-m", "Name a commit that the submodule lacks");
    p.call("ls", "-s", "git:HEAD").says("the submodule models/shared lacks its commit");

    git.call("submodule", "deinit", "--force", "models/shared");
    assertThat(p.call("ls", "-s", "git:HEAD").lines()).isEmpty();
    git.call("rm", "--force", "models/shared");
    p.call("plan", "--against", first).says("three");
  }

  @Test
  void aBloblessCloneIsToldHowToFetchWhatItLacks() {
    TestProject p = pair();
    GitProgram origin = new GitProgram(p.directory()).init("--quiet");
    String first = origin.commit();
    p.write("models/one.sql", "select 11 as a");
    origin.commit();
    origin.call("config", "uploadpack.allowFilter", "true");
    GitProgram clone = new GitProgram(folder);
    clone.call("clone", "--filter=blob:none", p.directory().toUri().toString(), ".");
    p.call("ls", "-p", folder.toString(), "-s", "git:@~")
        .says("--filter", "git diff --stat --submodule=diff " + first);
    clone.call("diff", "--stat", "--submodule=diff", first);
    assertThat(p.call("ls", "-p", folder.toString(), "-s", "git:@~").lines())
        .containsExactly("one");
  }

  @Test
  void sha256IsNamedAndNoShortenedIdIsRecorded() {
    TestProject p = pair();
    new GitProgram(p.directory()).init("--object-format=sha256").commit();
    p.fails(2, "ls", "-s", "git:main").says("SHA-256");
    assertThat(new Provenance(p.directory()).get()).isEmpty();
    pair()
        .settings("packages: {u: {git: '" + p.directory() + "', revision: main}}")
        .fails(1, "deps")
        .says("SHA-256");
  }

  @Test
  void aSubmoduleOfAPackageIsNamed() {
    GitProgram git = new GitProgram(folder).init("--quiet");
    git.call("update-index", "--add", "--cacheinfo", "160000," + git.commit() + ",macros/more");
    git.call("commit", "-m", "Add a submodule");
    Path user =
        pair().settings("packages: {u: {git: '" + folder + "', revision: main}}").directory();
    assertThatThrownBy(() -> new Dependencies(user, Map.of(), line -> {}).install(false))
        .hasMessageContaining("macros/more is a submodule");
  }
}
