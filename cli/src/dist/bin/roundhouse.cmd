@echo off
rem Runs the roundhouse command from an unpacked archive, on Windows. It needs a JDK 25 or later,
rem in JAVA_HOME or on the PATH.
setlocal
set "java=java"
if defined JAVA_HOME set "java=%JAVA_HOME%\bin\java"
rem The property has the JDK quote a program's arguments strictly, so that they arrive unchanged.
"%java%" -XX:TieredStopAtLevel=1 -XX:-UsePerfData -Djdk.lang.Process.allowAmbiguousCommands=false -cp "%~dp0..\lib\*" io.roundhouse.internal.cli.Main %*
exit /b %ERRORLEVEL%
