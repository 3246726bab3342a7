@echo off
rem Runs rollsheet with these arguments. With none, opens the workshop on .\characters.
setlocal
set "python=python"
where /q py && set "python=py -3"
%python% "%~dp0environment.py" >nul || exit /b 1
set "python=%~dp0..\.venv\Scripts\python.exe"
if "%~1"=="" goto workshop
"%python%" -P -m rollsheet %*
exit /b

:workshop
"%python%" -P -m rollsheet serve characters
