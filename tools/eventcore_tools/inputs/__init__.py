"""What a command line names: arguments, files, folders and stores."""
