"""What a run leaves behind: its log, its pictures, its metrics and its tables. None of it steers the run."""
