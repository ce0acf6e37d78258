package dev.grainline.git;

import dev.grainline.git.internal.GitSettings;
import org.eclipse.jgit.lib.Config;
import org.eclipse.jgit.lib.ConfigConstants;
import org.eclipse.jgit.storage.file.FileBasedConfig;
import org.eclipse.jgit.util.FS;
import org.eclipse.jgit.util.SystemReader;
import org.jspecify.annotations.Nullable;

/**
 * The machine as the command line's JGit sees it. Left to itself, JGit starts a git process to find
 * the system's settings, times the file system with probe files, and saves the result in the user's
 * home.
 */
final class IsolatedGitConfig extends SystemReader.Delegate {
  private IsolatedGitConfig(SystemReader real) {
    super(real);
  }

  /** In a program that only uses Grainline as a library, JGit stays as that program has it. */
  static synchronized void installIfAsked() {
    if (GitSettings.isIsolated() && !(SystemReader.getInstance() instanceof IsolatedGitConfig)) {
      SystemReader.setInstance(new IsolatedGitConfig(SystemReader.getInstance()));
    }
  }

  @Override
  public FileBasedConfig openUserConfig(@Nullable Config parent, FS fs) {
    return new Unstored(parent, fs);
  }

  @Override
  public FileBasedConfig openSystemConfig(@Nullable Config parent, FS fs) {
    return new Unstored(parent, fs);
  }

  @Override
  public FileBasedConfig openJGitConfig(@Nullable Config parent, FS fs) {
    return new Unstored(parent, fs);
  }

  @Override
  public String getHostname() {
    return "localhost";
  }

  /** Settings in no file. They give every file system the coarsest clock, so none is measured. */
  private static final class Unstored extends FileBasedConfig {
    Unstored(@Nullable Config parent, FS fs) {
      super(parent, null, fs);
    }

    @Override
    public @Nullable String getString(String section, @Nullable String subsection, String name) {
      return section.equals(ConfigConstants.CONFIG_FILESYSTEM_SECTION)
          ? "2 seconds"
          : super.getString(section, subsection, name);
    }

    @Override
    public void load() {}

    @Override
    public void save() {}

    @Override
    public boolean isOutdated() {
      return false;
    }
  }
}
