"""What is drawn round the skeleton: the bars, the lists and the timeline."""
