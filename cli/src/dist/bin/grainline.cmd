@echo off
rem Starts Grainline on the Java of JAVA_HOME, or else of PATH.
rem GRAINLINE_JAVA_OPTS holds more options for Java, such as -Xmx2g.
setlocal DisableDelayedExpansion

set "GRAINLINE_JAVA=%JAVA_HOME%\bin\java.exe"
if not defined JAVA_HOME for %%j in (java.exe) do set "GRAINLINE_JAVA=%%~$PATH:j"
if not exist "%GRAINLINE_JAVA%" (
  echo grainline: no Java was found: install Java 17 or later, or set JAVA_HOME 1>&2
  exit /b 2
)

rem The output is UTF-8. The console gets its own code page back afterwards.
for /f "tokens=2 delims=:." %%p in ('chcp ^<nul') do set "GRAINLINE_CODE_PAGE=%%p"
chcp 65001 <nul >nul

"%GRAINLINE_JAVA%" -Xms64m -Xmx512m -XX:TieredStopAtLevel=1 ^
  -XX:-UsePerfData -Dfile.encoding=UTF-8 -Duser.timezone=UTC -Xlog:disable -Xlog:all=warning:stderr ^
  -XX:+DisplayVMOutputToStderr %GRAINLINE_JAVA_OPTS% -jar "%~dp0..\lib\grainline-cli.jar" %*
set "GRAINLINE_STATUS=%ERRORLEVEL%"

if defined GRAINLINE_CODE_PAGE chcp %GRAINLINE_CODE_PAGE% <nul >nul
exit /b %GRAINLINE_STATUS%
